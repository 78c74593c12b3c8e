package dev.kindred.datastore.internal.table;

/** One column of an order, in which null is the lowest value. */
public record ColumnOrder(int column, boolean descending) {}
