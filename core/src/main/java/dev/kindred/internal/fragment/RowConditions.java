package dev.kindred.internal.fragment;

import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.MappingExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a row has to pass to be seen: the conditions that always hold, and those of filters while they are enabled. */
public record RowConditions(List<Fragment> always, List<Filtered> filters) {
    public static final RowConditions NONE = new RowConditions(List.of(), List.of());

    /** @param byKey whether the filter also applies when an entity is loaded by its id */
    public record Filtered(String name, boolean byKey, Fragment condition) {}

    public boolean isEmpty() {
        return always.isEmpty() && filters.isEmpty();
    }

    /** Those that a load by id applies. */
    public RowConditions byKey() {
        return filters.isEmpty()
                ? this
                : new RowConditions(
                        always, filters.stream().filter(Filtered::byKey).toList());
    }

    /** Those of a join along a to-one relation. Hibernate applies all filters there, if one of them is by key. */
    public RowConditions ofToOneJoin() {
        return filters.stream().anyMatch(Filtered::byKey) ? this : unfiltered();
    }

    public RowConditions unfiltered() {
        return new RowConditions(always, List.of());
    }

    public RowConditions and(RowConditions other) {
        return new RowConditions(
                Stream.concat(always.stream(), other.always.stream()).toList(),
                Stream.concat(filters.stream(), other.filters.stream()).toList());
    }

    public List<Expr> at(FragmentRow row) {
        List<Expr> conditions = new ArrayList<>();
        always.forEach(condition -> conditions.add(new MappingExpr.MappedCondition(condition.at(row))));
        filters.forEach(filter -> conditions.add(new MappingExpr.MappedCondition(BooleanExpr.or(List.of(
                new MappingExpr.Disabled(filter.name()), filter.condition().at(row))))));
        return conditions;
    }
}
