package dev.kindred.datastore;

/** The limits of the default mode. Input past one is refused before anything is written. */
public final class Limits {
    /** Elements in a key's path. */
    public static final int KEY_DEPTH = 256;

    /** Bytes of a key's path: its kinds and names in UTF-8, and 2 to 10 more for each element. */
    public static final int KEY_BYTES = 2_048;

    /** Characters in a property's name. */
    public static final int PROPERTY_NAME_LENGTH = 500;

    /** Different property names, dotted ones included, that one kind may ever use. */
    public static final int PROPERTIES_PER_KIND = 100_000;

    /** Levels of embedded entities. */
    public static final int NESTING = 100;

    /** Bytes of an entity before compression. */
    public static final int ENTITY_BYTES = 64 << 20;

    /** Bytes of memory for one transaction's writes and their index entries: a sixth of the heap, and at most 1 GB. */
    public static final long TRANSACTION_BYTES =
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 6);

    /** Entries that one entity has in all indexes together. */
    public static final int INDEX_ENTRIES = 200_000;

    /** Alternatives of a filter, once its ORs are multiplied out. An IN counts as one. */
    public static final int FILTER_BRANCHES = 1_024;

    /** Levels of AND and OR in a filter. */
    public static final int FILTER_DEPTH = 100;

    /** Characters in the text of a full-text search. */
    public static final int SEARCH_LENGTH = 500;

    /** Characters of a decimal that is given as text. */
    public static final int DECIMAL_LENGTH = 100_000;

    private Limits() {}
}
