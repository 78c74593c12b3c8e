package dev.kindred.internal.plan;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.SqlComparator;
import dev.kindred.internal.work.RelatedEntities;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adds the entities that match each row, without a query for each. If an index serves the join, one query finds the
 * matches of a batch of rows; otherwise the entities are read once and kept. Where that would hold too many, it
 * queries row by row after all.
 *
 * @param all finds the entities whatever the row
 * @param each finds the entities for one row
 * @param equality the join's equality, if it has one whose unknown side reads this entity alone or is in the column
 */
record Join(
        Scan all,
        Scan each,
        @Nullable Equality equality,
        @Nullable Column column) implements Step {
    /** Past this many matches, a query for each row costs little more, and streams. */
    private static final int WORTH_HOLDING = 2_000;

    private record HashTable(@Nullable Map<@Nullable Object, List<Object>> byKey) {}

    @Override
    public Rows apply(Rows input, long wanted, ExecutionState state) {
        KeyLookup parents = each.parents();
        if (parents != null) {
            return inBatches(input, "parent", batch -> childrenOf(batch, parents, state), wanted, state);
        }
        if (equality != null
                && column != null
                && column.is(Column.ColumnTrait.INDEXED)
                && !column.is(Column.ColumnTrait.RECOLLATED)) {
            Restriction.In among = new Restriction.In(column, equality.known(), true);
            return inBatches(
                    input,
                    column.property(),
                    batch -> among.bind(batch.stream()
                            .map(row -> among.values().eval(row, state))
                            .distinct()
                            .toList()),
                    wanted,
                    state);
        }
        state.note(all.source(), "join " + all.type() + " in memory");
        return input.flatMap(row -> join(
                Collections.singletonList(row),
                state.once(this, HashTable.class, () -> everything(row, state)),
                wanted,
                state));
    }

    private Rows inBatches(
            Rows input, String by, Function<List<Object[]>, PushedFilter> matching, long wanted, ExecutionState state) {
        state.note(all.source(), "join " + all.type() + " by " + by);
        return input.flatMapBatches(wanted, batch -> {
            // Strict mode limits a filter's alternatives.
            boolean together =
                    batch.size() > 1 && !state.work().settings().mode().limitsQueries();
            HashTable held = together
                    ? hold(batch.get(0), matching.apply(batch), Math.min(WORTH_HOLDING, state.maxHeld()), state)
                    : new HashTable(null);
            return join(batch, held, wanted, state);
        });
    }

    private PushedFilter childrenOf(List<Object[]> batch, KeyLookup parents, ExecutionState state) {
        Set<Key> references = new LinkedHashSet<>();
        batch.forEach(row -> references.addAll(parents.references(row, state)));
        return PushedFilter.any(state.work().locate(references).values().stream()
                .map(parent -> PushedFilter.of(
                        RelatedEntities.childrenOf(parent, all.type().kind().name()), false))
                .toList());
    }

    private HashTable everything(Object[] row, ExecutionState state) {
        HashTable held = hold(
                row,
                PushedFilter.ALWAYS,
                equality == null ? Math.min(WORTH_HOLDING, state.maxHeld()) : state.maxHeld(),
                state);
        if (held.byKey == null && equality != null) {
            String advice = column == null || column.is(Column.ColumnTrait.RECOLLATED)
                    ? "Join on an indexed attribute of " + all.type() + "."
                    : "Index " + all.type() + "." + Collation.propertyOf(column.property()) + ".";
            state.checkHeld(Long.MAX_VALUE, "join " + all.type(), advice);
        }
        return held;
    }

    private HashTable hold(Object[] row, PushedFilter extra, int most, ExecutionState state) {
        List<Object[]> found;
        try (Rows rows = all.open(row, extra, RowRange.ALL, state)) {
            found = rows.take(most + 1L);
        }
        if (found.size() > most) {
            return new HashTable(null);
        }
        Map<@Nullable Object, List<Object>> byKey = new HashMap<>();
        for (Object[] match : found) {
            for (Object key : keysOf(match, state)) {
                byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(match[all.slot()]);
            }
        }
        return new HashTable(byKey);
    }

    private Set<@Nullable Object> keysOf(Object[] match, ExecutionState state) {
        Object value = equality == null ? null : equality.unknown().eval(match, state);
        if (column == null || !column.is(Column.ColumnTrait.ELEMENT)) {
            return Collections.singleton(hashed(value));
        }
        Set<@Nullable Object> keys = new HashSet<>();
        Attribute.elementsOf(value).forEach(key -> keys.add(hashed(key)));
        return keys;
    }

    /** Equal values get equal forms, and few others do. */
    static @Nullable Object hashed(@Nullable Object value) {
        return value instanceof java.time.temporal.Temporal
                ? Casts.to(Instant.class, value)
                : SqlComparator.identity(value);
    }

    private Rows join(List<Object[]> batch, HashTable held, long wanted, ExecutionState state) {
        Map<@Nullable Object, List<Object>> byKey = held.byKey;
        if (byKey == null) {
            return each.apply(Rows.of(batch), wanted, state);
        }
        return Rows.of(batch)
                .flatMap(row -> {
                    state.checkTime();
                    Object key =
                            equality == null ? null : hashed(equality.known().eval(row, state));
                    Iterator<Object> matches = (key == null && equality != null
                                    ? List.of()
                                    : byKey.getOrDefault(key, List.of()))
                            .iterator();
                    return () -> matches.hasNext() ? Rows.with(row, all.slot(), matches.next()) : null;
                })
                .filter(row -> each.condition().holds(row, state));
    }
}
