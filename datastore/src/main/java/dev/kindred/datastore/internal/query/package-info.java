/**
 * Plans and runs queries. {@link dev.kindred.datastore.internal.query.Matcher} defines every answer; indexes only propose
 * entities to it, so they change speed and never results. Uses indexes, the catalog, the codecs and the store.
 */
@NullMarked
package dev.kindred.datastore.internal.query;

import org.jspecify.annotations.NullMarked;
