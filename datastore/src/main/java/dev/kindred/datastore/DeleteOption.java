package dev.kindred.datastore;

/** How a delete differs from {@link Operations#deleteAll(java.util.Collection)}. */
public enum DeleteOption {
    /** Leaves the descendants that the entities own, as App Engine does. */
    KEEP_OWNED,
    /**
     * For the mapper that declared the kinds, which expects what a database does: rules apply before the next write too,
     * a referrer keeps its version number, and lists keep their gaps.
     */
    MAPPED
}
