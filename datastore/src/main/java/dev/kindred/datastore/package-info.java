/**
 * The native API: keys, entities, queries and transactions with App Engine's datastore model. Start at
 * {@link dev.kindred.datastore.Datastore}. {@code patterns} and {@code spi} are API too, and all else is under {@code internal}. It uses none of that
 * but a few utilities, and reaches the rest through {@link dev.kindred.datastore.Implementation}.
 */
@NullMarked
package dev.kindred.datastore;

import org.jspecify.annotations.NullMarked;
