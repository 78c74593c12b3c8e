/**
 * Generates and reserves numeric ids. Uses the catalog, the codecs and the store.
 */
@NullMarked
package dev.kindred.datastore.internal.ids;

import org.jspecify.annotations.NullMarked;
