package dev.kindred.datastore;

/** A property and a direction, in a query's order or an index. */
public record Sort(String property, boolean descending) {
    public static Sort asc(String property) {
        return new Sort(property, false);
    }

    public static Sort desc(String property) {
        return new Sort(property, true);
    }

    public Sort reversed() {
        return new Sort(property, !descending);
    }

    @Override
    public String toString() {
        return descending ? property + " desc" : property;
    }
}
