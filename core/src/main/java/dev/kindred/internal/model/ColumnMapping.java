package dev.kindred.internal.model;

import java.util.List;

/**
 * The column that would hold a value in SQL. It says which attribute that is, whatever it is called and whichever
 * embeddable it lies in. A collection has one for each value in its elements and keys.
 *
 * @param path the dotted name that the catalog knows the value by
 * @param table in lower case; empty for the entity's own tables
 * @param column in lower case; a relation's several columns are joined, and a collection of entities has its owner's
 * @param collectionDepth how many parts of the path name the collection that the value lies in; 0 for none
 * @param inMap whether that collection is stored as entries, each with a key and a value
 */
public record ColumnMapping(
        String path, String table, String column, Content content, int collectionDepth, boolean inMap) {
    /** What the property at the path holds. */
    public enum Content {
        VALUE,
        REFERENCE,
        /** Nothing: the relation is kept in a key, or by its targets. */
        NONE
    }

    public boolean sharesColumn(ColumnMapping other) {
        return table.equals(other.table) && column.equals(other.column);
    }

    public boolean isRelation() {
        return content != Content.VALUE;
    }

    /** The path of the collection that the value lies in, or else its own. */
    public String collection() {
        return collectionDepth == 0
                ? path
                : String.join(".", List.of(path.split("\\.", -1)).subList(0, collectionDepth));
    }

    /** The path within one element of the collection; empty if the value is the element. */
    public String inElement() {
        return path.substring(Math.min(path.length(), collection().length() + 1));
    }
}
