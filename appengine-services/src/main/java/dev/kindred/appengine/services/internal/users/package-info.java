/** Who a request comes from, and where people sign in and out. */
@NullMarked
package dev.kindred.appengine.services.internal.users;

import org.jspecify.annotations.NullMarked;
