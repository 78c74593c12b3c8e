package dev.kindred.datastore.spi;

/** A key of the store and its value. */
public record Row(byte[] key, byte[] value) {}
