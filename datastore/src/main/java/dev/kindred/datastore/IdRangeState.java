package dev.kindred.datastore;

/** What {@link Datastore#allocateIdRange} found. */
public enum IdRangeState {
    /** No entity has an id of the range, and none was handed out. */
    EMPTY,
    /** No entity has such an id yet, but some may have been handed out. */
    CONTENTION,
    /** Entities exist in the range. */
    COLLISION
}
