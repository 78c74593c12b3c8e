package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The indexes that would serve a query better than those which its kind has or is building.
 *
 * <p>The best index for one alternative of a filter has its equalities and then the query's sorts. Where that one exists
 * or may not be built, the next best have the equalities and one inequality, and last come those on single properties.
 */
public final class LackedIndexes {
    /** Entries with more columns could be too long for a row, and so fail a write that works without the index. */
    private static final int MOST_COLUMNS = 4;

    private final Query query;
    private final List<Branch> branches;
    private final Order order;

    LackedIndexes(Query query, List<Branch> branches, Order order) {
        this.query = query;
        this.branches = branches;
        this.order = order;
    }

    public String kind() {
        return requireNonNull(query.kind());
    }

    public String namespace() {
        return query.namespace();
    }

    /** How many properties the query filters and sorts by. The index for a wider query may serve a narrower one too. */
    public int width() {
        return order.sorts().size()
                + branches.stream()
                        .mapToInt(branch -> branch.equalities().size()
                                + branch.inequalities().size())
                        .max()
                        .orElse(0);
    }

    /**
     * The best index for each alternative that lacks one.
     *
     * @param usable whether a column may be in an index
     * @param affordable whether an index may be built
     */
    public Set<Index> best(KindInfo kind, Predicate<String> usable, Predicate<Index> affordable) {
        Set<Index> best = new LinkedHashSet<>();
        for (Branch branch : branches) {
            candidates(branch, usable.and(column -> !column.equals(Query.KEY))).stream()
                    .filter(candidate -> !candidate.isServed(kind, branch))
                    .map(candidate -> candidate.asIndex(kind))
                    .filter(affordable)
                    .findFirst()
                    .ifPresent(best::add);
        }
        return best;
    }

    private List<WantedIndex> candidates(Branch branch, Predicate<String> usable) {
        List<String> fixed = branch.equalities().stream()
                .map(equality -> equality.property)
                .filter(property ->
                        usable.test(property) && !branch.inequalities().containsKey(property))
                .distinct()
                .toList();
        List<Sort> sorts = order.sorts().stream()
                .filter(sort -> !fixed.contains(sort.property()))
                .toList();
        List<Sort> bounded = branch.inequalities().keySet().stream()
                .filter(usable)
                .map(Sort::asc)
                .toList();
        List<WantedIndex> candidates = new ArrayList<>();
        boolean byAncestor = query.ancestor() != null;
        boolean sortable =
                sorts.size() <= MOST_COLUMNS && sorts.stream().allMatch(sort -> usable.test(sort.property()));
        if (sortable && !sorts.isEmpty()) {
            candidates.add(new WantedIndex(fixed, sorts, byAncestor, !query.isInAnyOrder()));
        }
        bounded.forEach(column -> candidates.add(new WantedIndex(fixed, List.of(column), byAncestor, false)));
        candidates.add(new WantedIndex(fixed, List.of(), false, sorts.isEmpty() && !query.isInAnyOrder()));
        fixed.forEach(property -> candidates.add(new WantedIndex(List.of(property), List.of(), false, false)));
        bounded.forEach(column -> candidates.add(new WantedIndex(List.of(), List.of(column), false, false)));
        if (sortable && sorts.size() == 1 && !byAncestor) {
            candidates.add(new WantedIndex(List.of(), sorts, false, true));
        }
        candidates.removeIf(candidate -> candidate.fixed.isEmpty() && candidate.tail.isEmpty());
        return candidates;
    }

    /**
     * @param fixed the properties with equalities, whose order is free
     * @param tail the columns after those
     * @param whole whether further columns would spoil the order
     */
    private record WantedIndex(List<String> fixed, List<Sort> tail, boolean byAncestor, boolean whole) {
        WantedIndex {
            fixed = fixed.subList(0, Math.min(fixed.size(), MOST_COLUMNS - tail.size()));
        }

        Index asIndex(KindInfo kind) {
            List<Sort> columns = new ArrayList<>();
            fixed.forEach(property -> columns.add(Sort.asc(property)));
            columns.addAll(tail);
            if (columns.size() == 1 && !byAncestor) {
                columns.set(0, Sort.asc(columns.get(0).property()));
            }
            return new Index(kind.name(), columns, byAncestor, false);
        }

        boolean isServed(KindInfo kind, Branch branch) {
            return IndexPlanner.exists(kind, asIndex(kind))
                    || kind.indexes().stream()
                            .anyMatch(index -> index.isMaintained()
                                    && !IndexMaintainer.of(index).isConstraint()
                                    && index.definition().ancestor() == byAncestor
                                    && isServedBy(index.columns(), branch));
        }

        private boolean isServedBy(List<Sort> columns, Branch branch) {
            Set<String> leading = new HashSet<>();
            while (leading.size() < columns.size()) {
                String next = columns.get(leading.size()).property();
                if (branch.equalitiesOn(next).isEmpty()
                        || branch.inequalities().containsKey(next)
                        || !leading.add(next)) {
                    break;
                }
            }
            int end = leading.size() + tail.size();
            if (!leading.containsAll(fixed) || end > columns.size() || (whole && end < columns.size())) {
                return false;
            }
            List<Sort> following = columns.subList(leading.size(), end);
            return following.equals(tail)
                    || following.equals(tail.stream().map(Sort::reversed).toList());
        }
    }
}
