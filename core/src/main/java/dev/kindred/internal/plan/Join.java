package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.spill.SpillMap;
import dev.kindred.internal.work.RelatedEntities;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds the entities that match each row, without a query for each. If an index may serve the join, one query finds the
 * matches of a batch of rows, until the {@link JoinTable} takes over; otherwise the entities are read once and kept.
 *
 * @param each finds the entities for one row
 * @param wanted the row's side of the join's equality, if it has one
 * @param column the entity's side, if the datastore knows it
 * @param residual what must hold besides, of a match from a table
 * @param order that of each row's matches
 */
record Join(
        HashJoin hash,
        Scan each,
        @Nullable Expr wanted,
        @Nullable Column column,
        Expr residual,
        OrderAndLimit order) implements Step {
    /** Past this many matches, a query for each row costs little more, and streams. */
    private static final int WORTH_HOLDING = 2_000;

    Scan all() {
        return hash.all();
    }

    @Override
    public Rows apply(Rows input, long expected, ExecutionState state) {
        JoinTable table = hash.table(state);
        boolean indexed =
                column != null && column.is(Column.ColumnTrait.INDEXED) && !column.is(Column.ColumnTrait.RECOLLATED);
        if (each.parents() != null || indexed || !order.orders().isEmpty()) {
            state.note(
                    each.source(),
                    () -> "join " + each.type() + " by "
                            + (each.parents() != null ? "parent" : column != null ? column.property() : "scan"));
            return input.flatMapBatches(expected, batch -> lookUp(batch, table, expected, state));
        }
        state.note(each.source(), () -> "join " + each.type() + " in memory");
        return input.flatMapBatches(wanted == null ? 1 : expected, batch -> {
            long most = wanted != null ? Long.MAX_VALUE : WORTH_HOLDING + state.charge(each.source(), 0);
            SpillMap whole = table.readFound(batch.get(0), most);
            return whole != null ? probe(batch, whole, table, state) : oneByOne(Rows.of(batch), expected, state);
        });
    }

    private Rows lookUp(List<Object[]> batch, JoinTable table, long expected, ExecutionState state) {
        SpillMap whole = table.readPaidFor(batch.get(0), Scan.QUERY_COST + batch.size());
        if (whole != null) {
            return probe(batch, whole, table, state);
        }
        if (batch.size() == 1) {
            return oneByOne(Rows.of(batch), expected, state);
        }
        // Strict mode limits a filter's alternatives.
        SpillMap matches = state.work().settings().mode().limitsQueries()
                        || !order.orders().isEmpty()
                ? null
                : hold(batch, state);
        return matches != null
                ? probe(batch, matches, table, state).closing(matches::close)
                : Rows.of(batch).flatMap(row -> lookUp(Collections.singletonList(row), table, expected, state));
    }

    private Rows oneByOne(Rows rows, long expected, ExecutionState state) {
        Rows found = each.apply(rows, expected, state);
        return hash.elements() == null ? found : new Step.Unnest(hash.elements()).apply(found, expected, state);
    }

    /** The matches of a batch; null if they are too many. */
    private @Nullable SpillMap hold(List<Object[]> batch, ExecutionState state) {
        SpillMap matches = new SpillMap(state.budget());
        try (Rows rows = all().open(batch.get(0), matching(batch, state), RowRange.ALL, state)) {
            for (int held = 0; held <= WORTH_HOLDING; held++) {
                Object[] found = rows.next();
                if (found == null) {
                    return matches;
                }
                hash.put(found, matches, state);
            }
        }
        matches.close();
        return null;
    }

    private PushedFilter matching(List<Object[]> batch, ExecutionState state) {
        KeyLookup parents = each.parents();
        if (parents == null) {
            Restriction.In among = new Restriction.In(requireNonNull(column), requireNonNull(wanted), true);
            return among.bind(batch.stream()
                    .map(row -> among.values().eval(row, state))
                    .distinct()
                    .toList());
        }
        Set<Key> references = new LinkedHashSet<>();
        batch.forEach(row -> references.addAll(parents.references(row, state)));
        return PushedFilter.any(state.work().locate(references).values().stream()
                .map(parent -> PushedFilter.of(
                        RelatedEntities.childrenOf(parent, each.type().kind().name()), false))
                .toList());
    }

    private Rows probe(List<Object[]> batch, SpillMap held, JoinTable table, ExecutionState state) {
        Rows matches = hash.probe(batch, wanted, held, table, state).filter(row -> residual.holds(row, state));
        // Only a join that gets one row at a time has an order.
        return order.orders().isEmpty() ? matches : order.sortWhole(matches, RowRange.UNLIMITED, state);
    }
}
