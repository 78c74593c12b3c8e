/**
 * The native API: keys, entities, queries and transactions with App Engine's datastore model. Start at
 * {@link dev.kindred.datastore.Datastore}. The packages below this one are internal.
 */
@NullMarked
package dev.kindred.datastore;

import org.jspecify.annotations.NullMarked;
