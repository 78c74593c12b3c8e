package dev.kindred.appengine.differential;

import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.Projection;
import com.google.appengine.api.datastore.Query;
import com.google.appengine.api.datastore.Query.CompositeFilter;
import com.google.appengine.api.datastore.Query.CompositeFilterOperator;
import com.google.appengine.api.datastore.Query.Filter;
import com.google.appengine.api.datastore.Query.FilterOperator;
import com.google.appengine.api.datastore.Query.FilterPredicate;
import com.google.appengine.api.datastore.Query.SortPredicate;
import java.util.List;
import java.util.stream.Stream;

/** The queries for which Google's local datastore or client is no oracle. docs/app-engine.md lists them. */
final class StubGaps {
    private StubGaps() {}

    static List<FilterPredicate> predicates(Filter filter) {
        return filter instanceof CompositeFilter composite
                ? composite.getSubFilters().stream()
                        .flatMap(part -> predicates(part).stream())
                        .toList()
                : filter == null ? List.of() : List.of((FilterPredicate) filter);
    }

    private static boolean isEquality(FilterPredicate predicate) {
        return predicate.getOperator() == FilterOperator.EQUAL || predicate.getOperator() == FilterOperator.IN;
    }

    /** The properties that are sorted on, or have an inequality. */
    private static Stream<String> ordered(Query query) {
        return Stream.concat(
                sorted(query).stream(),
                predicates(query.getFilter()).stream()
                        .filter(predicate -> !isEquality(predicate))
                        .map(FilterPredicate::getPropertyName));
    }

    private static boolean fixesKey(Query query) {
        return predicates(query.getFilter()).stream()
                .anyMatch(predicate ->
                        isEquality(predicate) && predicate.getPropertyName().equals(Entity.KEY_RESERVED_PROPERTY));
    }

    static boolean inQuery(Query query) {
        List<String> projected =
                query.getProjections().stream().map(Projection::getName).toList();
        List<String> sorted = sorted(query);
        int byKey = sorted.indexOf(Entity.KEY_RESERVED_PROPERTY);

        // With a sort that it drops, it forgets that a projected property must exist.
        boolean forgets = fixesKey(query) || (byKey >= 0 && byKey < sorted.size() - 1);
        // The client projects the key to merge by it, and then misses it among the properties.
        boolean projectsKey = byKey >= 0 && isSplit(query);
        // The stub asks for an index that lists the inequality's property twice.
        boolean listsTwice = query.getDistinct()
                && sorted.isEmpty()
                && ordered(query).findAny().isPresent();
        return !projected.isEmpty() && (forgets || projectsKey || listsTwice);
    }

    private static List<String> sorted(Query query) {
        return query.getSortPredicates().stream()
                .map(SortPredicate::getPropertyName)
                .toList();
    }

    /** The stub resumes at the first element of a list, whichever element the entity was sorted by. */
    static boolean inCursor(Query query) {
        return query.getProjections().isEmpty() && ordered(query).anyMatch(RandomInput.LISTS::contains);
    }

    /** The stub drops the sort by key beside a key equality, and with it the direction. */
    static boolean inReverse(Query query) {
        return fixesKey(query) || !query.getProjections().isEmpty();
    }

    private static boolean hasOr(Filter filter) {
        return filter instanceof CompositeFilter composite
                && (composite.getOperator() == CompositeFilterOperator.OR
                        || composite.getSubFilters().stream().anyMatch(StubGaps::hasOr));
    }

    /** The client moves the filters of an inner AND to the front, which decides the outer loop of two INs. */
    private static boolean isNested(Filter filter) {
        return filter instanceof CompositeFilter composite
                && composite.getSubFilters().stream().anyMatch(CompositeFilter.class::isInstance);
    }

    private static boolean has(Query query, FilterOperator operator) {
        return predicates(query.getFilter()).stream().anyMatch(predicate -> predicate.getOperator() == operator);
    }

    static boolean isSplit(Query query) {
        return hasOr(query.getFilter()) || has(query, FilterOperator.IN) || has(query, FilterOperator.NOT_EQUAL);
    }

    /** The client alters a projection to merge its sub-queries, and does not keep it distinct across them. */
    static boolean inMergedResults(Query query) {
        // It also runs an IN on the second sort one value after another, as if that were the first.
        List<String> later = sorted(query).stream().skip(1).toList();
        boolean lateIn = predicates(query.getFilter()).stream()
                .anyMatch(predicate ->
                        predicate.getOperator() == FilterOperator.IN && later.contains(predicate.getPropertyName()));
        return lateIn || (isSplit(query) && (!query.getProjections().isEmpty() || fixesKey(query)));
    }

    /** The client merges by whole lists and values rather than those that matched, and takes unsorted sub-queries as sorted by key. */
    static boolean inMergedOrder(Query query) {
        List<String> sorted = sorted(query);
        return sorted.isEmpty()
                ? (hasOr(query.getFilter())
                                && predicates(query.getFilter()).stream()
                                        .anyMatch(predicate -> predicate.getOperator() != FilterOperator.EQUAL))
                        || (has(query, FilterOperator.IN)
                                && (has(query, FilterOperator.NOT_EQUAL) || isNested(query.getFilter())))
                : isSplit(query)
                        && (sorted.stream().anyMatch(RandomInput.LISTS::contains)
                                || !ordered(query).allMatch(sorted::contains));
    }
}
