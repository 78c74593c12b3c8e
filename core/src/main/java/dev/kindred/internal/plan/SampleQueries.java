package dev.kindred.internal.plan;

import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** The datastore queries that a plan will run, with made-up values, so that their indexes are known before it runs. */
public final class SampleQueries {
    private final List<Query> queries = new ArrayList<>();
    private long values;
    private int lists;

    private SampleQueries() {}

    public static List<Query> of(Plan plan) {
        SampleQueries samples = new SampleQueries();
        samples.add(plan);
        return samples.queries;
    }

    private void add(Plan plan) {
        if (plan instanceof Pipeline pipeline) {
            pipeline.steps().forEach(this::add);
            pipeline.select().outputs().forEach(this::add);
            pipeline.select().from().conditions().forEach(this::add);
        } else {
            ((SetOperation) plan).parts().forEach(this::add);
        }
    }

    private void add(Expr expression) {
        if (expression instanceof Subquery subquery) {
            add(subquery.plan());
        }
        expression.operands().forEach(this::add);
    }

    private void add(Step step) {
        if (step instanceof Scan scan) {
            lists = 0;
            PushedFilter pushed = PushedFilter.all(List.of(sample(scan.restriction()), sample(scan.hint())));
            Query query = scan.query(pushed);
            if (lists > 1) { // Two lists in one index would multiply its entries.
                return;
            }
            KeyLookup parents = scan.parents();
            queries.add(
                    parents == null
                            ? query
                            : query.childrenOf(Key.of(parents.kind().name(), 1)));
        } else if (step instanceof Join sorted && !sorted.order().orders().isEmpty()) {
            add(sorted.each());
        } else if (step instanceof Join join
                && join.column() != null
                && join.column().is(Column.ColumnTrait.INDEXED)) {
            queries.add(join.all().query(sample(join.column(), Filter::eq)));

        } else if (step instanceof Step.LeftJoin join) {
            join.steps().forEach(this::add);
        } else if (step instanceof Step.Lateral nested) {
            add(nested.source().plan());
        } else if (step instanceof Step.Materialize kept) {
            add(kept.source().plan());
        }
    }

    private PushedFilter sample(Restriction restriction) {
        if (restriction instanceof Restriction.Combination junction) {
            // A condition on parameters alone, such as ":name is null", is taken to leave the others in force.
            List<PushedFilter> parts = junction.parts().stream()
                    .filter(part -> !(part instanceof Restriction.RowIndependent))
                    .map(this::sample)
                    .toList();
            return junction.all() || parts.isEmpty() ? PushedFilter.all(parts) : PushedFilter.any(parts);
        }
        if (restriction instanceof Restriction.Unselective broad) {
            return sample(broad.restriction());
        }
        if (restriction instanceof Restriction.Recollated recollated) {
            return sample(recollated.restriction());
        }
        if (restriction instanceof Restriction.In among) {
            return sample(among.column(), Filter::eq);
        }
        if (restriction instanceof Restriction.Nullness nullness) {
            return sample(nullness.column(), nullness.isNull() ? Filter::eq : Filter::gt);
        }
        if (restriction instanceof Restriction.Range range) {
            return sample(range.column(), Filter::gt);
        }
        return restriction instanceof Restriction.Prefix prefix
                ? sample(prefix.column(), Filter::gt)
                : PushedFilter.UNKNOWN;
    }

    /** What is marked as unindexed stays out of every index. */
    private PushedFilter sample(Column column, BiFunction<String, Object, Filter> filter) {
        lists += column.is(Column.ColumnTrait.ELEMENT) ? 1 : 0;
        return column.is(Column.ColumnTrait.INDEXED)
                ? PushedFilter.of(filter.apply(column.property(), Key.of("Sample", ++values)), true)
                : PushedFilter.UNKNOWN;
    }
}
