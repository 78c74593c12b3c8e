/** What the bridge and {@code kindred-appengine-services} know of each other. */
@NullMarked
package dev.kindred.appengine.internal;

import org.jspecify.annotations.NullMarked;
