/** Exports and their restore: the JSON form of values, and reading a whole store in key order. Uses the engine. */
@NullMarked
package dev.kindred.datastore.internal.backup;

import org.jspecify.annotations.NullMarked;
