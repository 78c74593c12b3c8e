/** What the services share in answering Google's client. It uses no other package here. */
@NullMarked
package dev.kindred.appengine.services.internal.protocol;

import org.jspecify.annotations.NullMarked;
