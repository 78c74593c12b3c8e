/** Puts the services together for the bridge. An application reaches them only through Google's API. */
@NullMarked
package dev.kindred.appengine.services.internal;

import org.jspecify.annotations.NullMarked;
