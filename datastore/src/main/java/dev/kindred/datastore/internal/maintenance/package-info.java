/**
 * Work on many entities, done in ordinary transactions: sweeping the expired ones, and rewrites. Uses transactions and
 * the layers below them.
 */
@NullMarked
package dev.kindred.datastore.internal.maintenance;

import org.jspecify.annotations.NullMarked;
