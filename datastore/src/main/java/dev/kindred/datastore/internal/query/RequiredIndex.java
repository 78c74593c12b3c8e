package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The composite index that App Engine needs for one sub-query: equalities in any order, then the sorts, then the other
 * projected properties in any order. Several indexes with the same ending can share the equalities between them.
 *
 * @param eitherWay whether the one sort is only an inequality's, so that its direction is free
 */
record RequiredIndex(
        boolean ancestor, Set<String> equalities, List<Sort> sorts, boolean eitherWay, Set<String> projected) {
    /** Stands among the equalities for the ancestor. No property has an empty name. */
    private static final String ANCESTOR = "";

    static RequiredIndex of(Query query, Branch branch, List<Sort> effectiveSorts) {
        Set<String> equalities = new TreeSet<>();
        branch.equalities().forEach(equality -> equalities.add(equality.property));
        List<Sort> sorts = new ArrayList<>(effectiveSorts);
        if (sorts.isEmpty()) {
            branch.inequalities().keySet().forEach(property -> sorts.add(Sort.asc(property)));
        }
        Set<String> projected = new TreeSet<>(query.projection());
        sorts.forEach(sort -> projected.remove(sort.property()));
        if (projected.isEmpty()) {
            // Every index ends in the ascending key, and can be searched by it once all else is fixed.
            sorts.remove(Sort.asc(Query.KEY));
            if (sorts.isEmpty()) {
                equalities.remove(Query.KEY);
            }
        }
        return new RequiredIndex(query.ancestor() != null, equalities, sorts, effectiveSorts.isEmpty(), projected);
    }

    private int endingSize() {
        return sorts.size() + projected.size();
    }

    boolean isBuiltIn() {
        return endingSize() == 0
                || (endingSize() == 1 && !ancestor && equalities.isEmpty() && !sorts.contains(Sort.desc(Query.KEY)));
    }

    boolean isMetBy(List<Index> declared) {
        Map<List<Sort>, Set<String>> fixedByEnding = new HashMap<>();
        for (Index index : declared) {
            List<Sort> columns = index.columns();
            int split = columns.size() - endingSize();
            if (split >= 0 && (ancestor || !index.ancestor())) {
                List<Sort> ending = columns.subList(split, columns.size());
                List<String> fixed = names(columns.subList(0, split));
                if (fits(ending) && equalities.containsAll(fixed)) {
                    Set<String> shared = fixedByEnding.computeIfAbsent(ending, unused -> new HashSet<>());
                    shared.addAll(fixed);
                    if (index.ancestor()) {
                        shared.add(ANCESTOR);
                    }
                }
            }
        }
        return fixedByEnding.values().stream()
                .anyMatch(fixed -> fixed.containsAll(equalities) && fixed.contains(ANCESTOR) == ancestor);
    }

    private boolean fits(List<Sort> ending) {
        List<Sort> leading = ending.subList(0, sorts.size());
        return (eitherWay ? names(leading).equals(names(sorts)) : leading.equals(sorts))
                && names(ending.subList(sorts.size(), ending.size())).containsAll(projected);
    }

    private static List<String> names(List<Sort> columns) {
        return columns.stream().map(Sort::property).toList();
    }

    Index asIndex(String kind) {
        List<Sort> columns = new ArrayList<>();
        equalities.forEach(property -> columns.add(Sort.asc(property)));
        columns.addAll(sorts);
        projected.forEach(property -> columns.add(Sort.asc(property)));
        return new Index(kind, columns, ancestor, false);
    }
}
