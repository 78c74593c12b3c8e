package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import java.util.List;
import java.util.Set;

/** The queries that have no meaning in either mode. */
final class QueryRules {
    private QueryRules() {}

    static void check(Query query) {
        List<String> projection = query.projection();
        if (!projection.isEmpty()
                && (query.isKeysOnly()
                        || projection.contains(Query.KEY)
                        || Set.copyOf(projection).size() < projection.size())) {
            throw new IllegalArgumentException(
                    "A projection lists each property once, without the key, and cannot be keys-only: " + projection);
        }
        if (Metadata.ENTITY_GROUP.equals(query.kind())) {
            throw new IllegalArgumentException(
                    Metadata.ENTITY_GROUP + " cannot be queried. Get the key that Metadata.entityGroupKey gives.");
        }
        if (query.isDistinct() && projection.isEmpty()) {
            throw new IllegalArgumentException("A distinct query needs a projection.");
        }
        if (query.kind() == null && !(projection.isEmpty() && usesKeysOnly(query, Branch.of(query)))) {
            throw new IllegalArgumentException(
                    "A query without a kind can filter and sort by Query.KEY only. Name a kind to use properties.");
        }
    }

    private static boolean usesKeysOnly(Query query, List<Branch> branches) {
        return Order.of(query, branches).sorts().isEmpty() && branches.stream().allMatch(QueryRules::filtersKeysOnly);
    }

    static boolean filtersKeysOnly(Branch branch) {
        return branch.equalitiesOn(Query.KEY).size() == branch.equalities().size()
                && branch.inequalities().keySet().stream().allMatch(Query.KEY::equals);
    }

    /** Equal combinations must be neighbours, or a cursor could not tell which were given already. */
    static void checkDistinct(Query query, Order order) {
        if (!query.isDistinct()) {
            return;
        }
        List<String> leading = order.sorts().stream()
                .limit(query.projection().size())
                .map(Sort::property)
                .toList();
        if (!leading.containsAll(query.projection())) {
            throw new IllegalArgumentException("A distinct query must sort by its projected properties "
                    + query.projection() + " before any other.");
        }
    }
}
