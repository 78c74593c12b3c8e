package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.SearchFields;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.text.TextQuery;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One alternative of a filter in disjunctive normal form: equalities and inequalities that must all hold.
 *
 * @param search what it asks of an entity's text. Its terms and first prefix are among the others too, for the planner
 */
record Branch(
        List<EqualityFilter> equalities,
        Map<String, InequalityFilter> inequalities,
        @Nullable TextQuery search) {
    private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

    static List<Branch> of(Query query) {
        return of(query, null);
    }

    static boolean searches(Query query) {
        return searches(query.filters(), 0);
    }

    private static boolean searches(List<Filter> filters, int depth) {
        for (Filter filter : filters) {
            List<Filter> parts = filter instanceof Filter.And and
                    ? and.filters()
                    : filter instanceof Filter.Or or ? or.filters() : List.of();
            if (filter instanceof Filter.Search || (depth < Limits.FILTER_DEPTH && searches(parts, depth + 1))) {
                return true;
            }
        }
        return false;
    }

    static List<Branch> of(Query query, @Nullable SearchFields fields) {
        if (areSimple(query.filters())) {
            return List.of(of(query.filters(), query.namespace(), null));
        }
        List<List<Filter>> alternatives = alternatives(new Filter.And(query.filters()), 0);
        Set<Set<Filter>> seen = new HashSet<>();
        List<Branch> branches = new ArrayList<>(alternatives.size());
        for (List<Filter> filters : alternatives) {
            if (alternatives.size() == 1 || seen.add(Set.copyOf(filters))) {
                branches.add(of(filters, query.namespace(), searchIn(filters, query, fields)));
            }
        }
        branches.removeIf(branch -> branch.search != null && branch.search.isEmpty());
        return branches;
    }

    /** Whether filters are one alternative as they stand, as those of most queries are. */
    private static boolean areSimple(List<Filter> filters) {
        for (Filter filter : filters) {
            if (!(filter instanceof Filter.Compare || filter instanceof Filter.In)) {
                return false;
            }
        }
        return true;
    }

    private static List<List<Filter>> alternatives(Filter filter, int depth) {
        if (depth > Limits.FILTER_DEPTH) {
            throw new IllegalArgumentException("A filter nests more than " + Limits.FILTER_DEPTH
                    + " levels deep. Give one AND or OR all of its parts at once.");
        }
        List<List<Filter>> alternatives = new ArrayList<>();
        if (filter instanceof Filter.Or or) {
            for (Filter part : or.filters()) {
                alternatives.addAll(alternatives(part, depth + 1));
                checkCount(alternatives.size());
            }
        } else if (filter instanceof Filter.And and) {
            alternatives.add(new ArrayList<>());
            for (Filter part : and.filters()) {
                alternatives = product(alternatives, alternatives(part, depth + 1));
            }
        } else {
            alternatives.add(List.of(filter));
        }
        return alternatives;
    }

    private static List<List<Filter>> product(List<List<Filter>> left, List<List<Filter>> right) {
        checkCount(left.size() * right.size());
        List<List<Filter>> product = new ArrayList<>();
        for (List<Filter> start : left) {
            for (List<Filter> end : right) {
                List<Filter> both = right.size() == 1 ? start : new ArrayList<>(start);
                both.addAll(end);
                product.add(both);
            }
        }
        return product;
    }

    private static void checkCount(int branches) {
        if (branches > Limits.FILTER_BRANCHES) {
            throw new IllegalArgumentException("A filter's ORs multiply out to more than " + Limits.FILTER_BRANCHES
                    + " alternatives. Use IN for the values of one property, or split the query.");
        }
    }

    private static @Nullable TextQuery searchIn(List<Filter> filters, Query query, @Nullable SearchFields fields) {
        List<String> texts = new ArrayList<>();
        for (Filter filter : filters) {
            if (filter instanceof Filter.Search search) {
                texts.add(search.text());
            }
        }
        if (texts.isEmpty()) {
            return null;
        }
        if (fields == null) {
            throw new IllegalArgumentException(
                    "The query on " + query
                            + " needs a kind with searchable properties. Declare it withSearch, or mark attributes @Searchable.");
        }
        return TextQuery.parse(texts, fields.language());
    }

    private static List<Filter> withWords(List<Filter> filters, TextQuery search) {
        List<Filter> all = new ArrayList<>(filters);
        search.terms().forEach(term -> all.add(Filter.eq(IndexInfo.WORDS, term)));
        if (!search.prefixes().isEmpty()) {
            all.add(Filter.ge(IndexInfo.WORDS, search.prefixes().get(0)));
            all.add(Filter.lt(IndexInfo.WORDS, search.prefixes().get(0) + LAST_CHARACTER));
        }
        return all;
    }

    private static Branch of(List<Filter> filters, String namespace, @Nullable TextQuery search) {
        Branch branch = new Branch(new ArrayList<>(), new LinkedHashMap<>(), search);
        for (Filter filter : search == null ? filters : withWords(filters, search)) {
            if (filter instanceof Filter.In in) {
                in.values().forEach(value -> checkNamespace(in.property(), value, namespace));
                branch.equalities.add(new EqualityFilter(in.property(), in.values()));
            } else if (filter instanceof Filter.Compare compare) {
                checkNamespace(compare.property(), compare.value(), namespace);
                if (compare.operator() == Filter.Operator.EQUAL) {
                    branch.equalities.add(
                            new EqualityFilter(compare.property(), Collections.singletonList(compare.value())));
                } else {
                    branch.inequalities
                            .computeIfAbsent(compare.property(), unused -> new InequalityFilter())
                            .add(compare.operator(), OrderedValues.encode(compare.value()));
                }
            }
        }
        return branch;
    }

    private static void checkNamespace(String property, @Nullable Object value, String namespace) {
        if (property.equals(Query.KEY)
                && value instanceof Key key
                && !key.namespace().equals(namespace)) {
            throw new IllegalArgumentException(
                    "The key " + key + " in a filter is not in the query's namespace '" + namespace + "'.");
        }
    }

    List<EqualityFilter> equalitiesOn(String property) {
        List<EqualityFilter> found = new ArrayList<>(1);
        for (EqualityFilter equality : equalities) {
            if (equality.property.equals(property)) {
                found.add(equality);
            }
        }
        return found;
    }

    /** Whether a value counts for sorting and projecting: it meets the inequalities, or else some equality. */
    boolean counts(String property, byte[] value) {
        InequalityFilter inequality = inequalities.get(property);
        if (inequality != null) {
            return inequality.accepts(value);
        }
        List<EqualityFilter> on = equalitiesOn(property);
        return on.isEmpty() || on.stream().anyMatch(equality -> equality.accepts(value));
    }

    /** The value by which every match sorts, if the filters leave it no choice. */
    byte @Nullable [] fixedValue(Sort sort) {
        byte[] first = null;
        for (EqualityFilter equality : equalities) {
            if (equality.property.equals(sort.property())) {
                if (!equality.isSingle() || inequalities.containsKey(sort.property())) {
                    return null;
                }
                byte[] value = equality.ranks.firstKey();
                first = first == null || ByteArrays.compare(value, first) > 0 == sort.descending() ? value : first;
            }
        }
        return first;
    }
}
