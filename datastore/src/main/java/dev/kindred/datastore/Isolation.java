package dev.kindred.datastore;

/** What a commit checks of a transaction's reads. At every level they come from a snapshot, and no update is lost. */
public enum Isolation {
    /** Only the entities that it read and then wrote, or locked. */
    READ_COMMITTED,
    /** The default: also all that it read by key or by ancestor. */
    REPEATABLE_READ,
    /** Also the results of every query, so that none has gained, lost or changed an entity. */
    SERIALIZABLE
}
