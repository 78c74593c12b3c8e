/** The bytes of {@code docs/storage-format.md}: keys, values, bodies and rows. Uses the API's values and the store. */
@NullMarked
package dev.kindred.datastore.internal.codec;

import org.jspecify.annotations.NullMarked;
