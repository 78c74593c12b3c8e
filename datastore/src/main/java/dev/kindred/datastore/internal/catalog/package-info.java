/**
 * What the store knows about itself: namespaces, kinds, properties, indexes and constraints. Every commit is
 * conditional on the catalog's version, so no writer works from a stale one. Uses the codecs and the store.
 */
@NullMarked
package dev.kindred.datastore.internal.catalog;

import org.jspecify.annotations.NullMarked;
