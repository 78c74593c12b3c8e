package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.index.IndexColumns;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole order of a query's results: by place in IN lists, then by the sorts, then by key. */
record Order(List<EqualityFilter> lists, List<Sort> sorts, boolean keyDescending) {
    static final Order BY_KEY = new Order(List.of(), List.of(), false);

    /** The order that App Engine gives the query. */
    static Order of(Query query, List<Branch> branches) {
        if (isPlainScan(query)) {
            return BY_KEY;
        }
        List<Sort> sorts = new ArrayList<>();
        Sort byKey = null;
        boolean oneResult = branches.size() == 1
                && branches.get(0).fixedValue(Sort.asc(Query.KEY)) != null
                && query.projection().isEmpty();
        for (Sort sort : query.sorts()) {
            if (sort.property().equals(Query.KEY)) {
                byKey = sort;
                break;
            }
            if (!oneResult && !(branches.size() == 1 && branches.get(0).fixedValue(sort) != null)) {
                addOnce(sorts, sort);
            }
        }
        if (query.sorts().isEmpty()
                && !query.isInAnyOrder()
                && !query.isDistinct()
                && branches.stream().anyMatch(branch -> branch.search() != null)) {
            sorts.add(Sort.desc(Query.RANK));
        }
        List<EqualityFilter> lists = List.of();
        if (sorts.isEmpty() && byKey == null && !branches.isEmpty()) {
            if (branches.size() == 1 && query.sorts().isEmpty() && !query.isInAnyOrder() && !query.isDistinct()) {
                lists = branches.get(0).equalities().stream()
                        .filter(equality -> !equality.isSingle())
                        .toList();
            }
            Sort implied = branches.get(0).inequalities().keySet().stream()
                    .filter(property -> query.isInAnyOrder() || !property.equals(IndexInfo.WORDS))
                    .filter(property -> branches.stream()
                            .allMatch(branch -> branch.inequalities().containsKey(property)))
                    .findFirst()
                    .filter(property ->
                            !query.isDistinct() || query.projection().contains(property))
                    .map(Sort::asc)
                    .orElse(null);
            if (implied != null && implied.property().equals(Query.KEY)) {
                byKey = implied;
            } else if (implied != null) {
                sorts.add(implied);
            }
        }
        if (byKey == null && !query.projection().isEmpty()) {
            query.projection().stream().sorted().forEach(property -> addOnce(sorts, Sort.asc(property)));
        }
        return new Order(lists, sorts, byKey != null && byKey.descending());
    }

    /** Whether the query asks for entities by kind and ancestor alone, as the loading of an owner's children does. */
    static boolean isPlainScan(Query query) {
        return query.filters().isEmpty()
                && query.sorts().isEmpty()
                && query.projection().isEmpty();
    }

    private static void addOnce(List<Sort> sorts, Sort sort) {
        if (!sorts.contains(sort) && !sorts.contains(sort.reversed())) {
            sorts.add(sort);
        }
    }

    boolean isByRank() {
        return sorts.size() == 1 && sorts.get(0).equals(Sort.desc(Query.RANK));
    }

    /** The number of a position's part that holds the key. */
    int keyPart() {
        return lists.size() + sorts.size();
    }

    static byte[] rankPart(int rank) {
        return new ByteWriter().bigEndian(rank, Integer.BYTES).toArray();
    }

    byte[] keyPart(byte[] path) {
        return directed(ByteArrays.next(path), keyDescending);
    }

    static byte[] directed(byte[] bytes, boolean descending) {
        return descending ? ByteArrays.inverted(bytes) : bytes;
    }

    /** A result's position as an index holds it, with long values cut. */
    Position asIndexed(Position position) {
        byte[][] parts = Arrays.copyOf(position.parts(), keyPart() + 1);
        for (int i = lists.size(); i < keyPart(); i++) {
            if (IndexColumns.isCut(parts[i])) {
                boolean descending = sorts.get(i - lists.size()).descending();
                parts[i] = IndexColumns.of(directed(parts[i], descending), descending);
            }
        }
        return new Position(parts);
    }

    /** The start of the entries whose order an index cannot tell from this position's; null if nothing is cut. */
    @Nullable
    Position cutGroup(Position position) {
        for (int i = lists.size(); i < Math.min(keyPart(), position.parts().length); i++) {
            if (IndexColumns.isCut(position.parts()[i])) {
                byte[][] parts = Arrays.copyOf(position.parts(), i + 1);
                parts[i] = IndexColumns.prefix(parts[i]);
                return new Position(parts);
            }
        }
        return null;
    }
}
