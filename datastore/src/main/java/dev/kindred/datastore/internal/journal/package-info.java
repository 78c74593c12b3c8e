/**
 * A layer that turns any store into a journaled one: a commit appends one record, reads are answered from memory, and the
 * records reach the ordinary rows in the background. It uses the store contract, the codec and the scheduler.
 */
@NullMarked
package dev.kindred.datastore.internal.journal;

import org.jspecify.annotations.NullMarked;
