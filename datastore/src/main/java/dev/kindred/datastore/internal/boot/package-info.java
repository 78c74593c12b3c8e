/**
 * What the static methods of the API call. It may use every package, and none uses it.
 */
@NullMarked
package dev.kindred.datastore.internal.boot;

import org.jspecify.annotations.NullMarked;
