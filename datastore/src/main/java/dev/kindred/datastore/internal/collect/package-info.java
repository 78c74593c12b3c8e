/**
 * Helpers for collections and enums. Uses nothing else of the datastore.
 */
@NullMarked
package dev.kindred.datastore.internal.collect;

import org.jspecify.annotations.NullMarked;
