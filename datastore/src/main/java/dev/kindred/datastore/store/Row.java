package dev.kindred.datastore.store;

/** A key of the store and its value. */
public record Row(byte[] key, byte[] value) {}
