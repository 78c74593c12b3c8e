/**
 * Locks that make others wait. The threads of a process queue in its {@code LockTable}. Where processes share a store, each
 * also claims a lock's row for its threads, in the name of a session that others may end if it falls silent.
 *
 * <p>A lock's name is an entity's key, or an incomplete key for a whole kind, which every writer of that kind shares.
 */
@NullMarked
package dev.kindred.datastore.internal.lock;

import org.jspecify.annotations.NullMarked;
