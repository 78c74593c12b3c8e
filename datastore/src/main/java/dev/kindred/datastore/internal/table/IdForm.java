package dev.kindred.datastore.internal.table;

/** How an id lies in a key. */
public enum IdForm {
    /** The key's number. Ids below 1 are stored one lower, since a key cannot have 0. Keys sort as ids do. */
    NUMBER,
    /** The key's name. Keys sort as ids do. */
    NAME,
    /** The whole key, whether the attribute is a {@code Key} or its web-safe string. */
    KEY,
    /** The parts as text, joined into the key's name. Keys do not sort as ids do, so the parts are properties too. */
    TEXT
}
