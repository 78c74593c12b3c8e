package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus.State;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import java.util.List;
import java.util.Set;

/** A declared index. Once ready, it has an entry for every entity of its kind, whatever is missing or unindexed. */
public record IndexInfo(int id, Index definition, State state) {

    /** The name under which the planner sees the words of an entity's searchable text. */
    public static final String WORDS = "__words__";

    /** The index of a kind's words. */
    static Index postingsOf(String kind) {
        return Index.of(kind, Sort.asc(WORDS));
    }

    /** Whether an index has a column that only the datastore may name. */
    static boolean isReserved(Index index) {
        return index.columns().stream().map(Sort::property).anyMatch(Set.of(WORDS, Query.RANK)::contains);
    }

    public boolean isMaintained() {
        return state != State.DROPPING;
    }

    /** The columns that entries hold. Every entry ends in its key anyway, and can be read in either direction. */
    public List<Sort> columns() {
        List<Sort> columns = definition.columns();
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).property().equals(Query.KEY)) {
                return columns.subList(0, i);
            }
        }
        return columns;
    }

    /** Whether it holds a property's values, in any collation. */
    boolean covers(String property) {
        return definition.columns().stream()
                .anyMatch(column -> Collation.propertyOf(column.property()).equals(property));
    }

    IndexInfo in(State other) {
        return new IndexInfo(id, definition, other);
    }
}
