package dev.kindred.datastore;

/**
 * The rules that a datastore works by, which {@code kindred.strict} selects. Code that has to work within them asks one of these methods, and never which mode it is.
 */
public enum Mode {
    /** Kindred's own rules. */
    DEFAULT,
    /** App Engine's limits and refusals. */
    STRICT,

    /** App Engine's results, without the limits on entity groups, writes and inequalities. Transactions are serializable. */
    FIRESTORE;

    private static final int CROSS_GROUP_LIMIT = 25;

    /** Whether a transaction's reads see its earlier writes. */
    public boolean seesOwnWrites() {
        return this == DEFAULT;
    }

    /** Whether a query in a transaction needs an ancestor. */
    public boolean needsAncestorInTransactions() {
        return this == STRICT;
    }

    /** The most entity groups that a {@linkplain Transaction.Option#CROSS_GROUP cross-group} transaction may touch. */
    public int groupsPerTransaction() {
        return this == STRICT ? CROSS_GROUP_LIMIT : Integer.MAX_VALUE;
    }

    /** Whether queries are held to App Engine's: few alternatives, no cursor with those, and indexes that were declared by hand. */
    public boolean limitsQueries() {
        return this != DEFAULT;
    }

    /** Whether filters and sorts see only indexed values, so that an entity which lacks one is no result. */
    public boolean seesIndexedValuesOnly() {
        return this != DEFAULT;
    }
}
