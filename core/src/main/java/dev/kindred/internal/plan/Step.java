package dev.kindred.internal.plan;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Extends or drops rows. Every step keeps the order of its input. */
sealed interface Step
        permits Scan, Join, Step.Where, Step.Load, Step.Unnest, Step.Lateral, Step.Materialize, Step.LeftJoin {
    /** @param wanted how many rows will probably be taken */
    Rows apply(Rows input, long wanted, ExecutionState state);

    static Rows applyAll(List<Step> steps, Rows input, long wanted, ExecutionState state) {
        Rows rows = input;
        for (Step step : steps) {
            rows = step.apply(rows, wanted, state);
        }
        return rows;
    }

    /** Keeps the rows for which a condition holds. */
    record Where(Expr condition) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            return input.filter(row -> condition.holds(row, state));
        }
    }

    /** Adds the entities that each row refers to, which are read in batches. */
    record Load(Source.Entities source, KeyLookup keys) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            state.note(this, "load " + source.type() + " by key");
            int slot = source.slot();
            return input.flatMap(row -> Rows.of(keys.references(row, state).stream()
                            .sorted()
                            .map(reference -> Rows.with(row, slot, reference))
                            .toList()))
                    .flatMapBatches(wanted, batch -> state.locking(load(batch, state), source));
        }

        private Rows load(List<Object[]> batch, ExecutionState state) {
            int slot = source.slot();
            ClassModel type = source.type();
            Set<Key> references = new LinkedHashSet<>();
            batch.forEach(row -> references.add((Key) row[slot]));
            Map<Key, Entity> found = state.reading(source, () -> state.load(references));
            return Rows.of(batch)
                    .map(row -> Rows.with(row, slot, found.get((Key) row[slot])))
                    .filter(row -> row[slot] instanceof Entity entity
                            && (type.superclass() == null
                                    || type.kind().classOf(entity).isA(type)));
        }
    }

    /** Adds each element of a list. A null element is none, as a table would have no row for it. */
    record Unnest(Source.ElementSource source) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            return input.flatMap(row -> {
                List<Object[]> rows = new ArrayList<>();
                long position = 0;
                for (Object element : Attribute.elementsOf(source.list().eval(row, state))) {
                    Object key = position++;
                    Object value = element instanceof Tagged tagged ? tagged.value() : element;
                    if (source.entries() && element instanceof EmbeddedEntity entry) {
                        key = entry.get(Plural.ENTRY_KEY, Object.class);
                        value = entry.get(Plural.ENTRY_VALUE, Object.class);
                    }
                    if (value != null) {
                        Object[] extended = Rows.with(row, source.slot(), value);
                        extended[source.keySlot()] = key;
                        rows.add(extended);
                    }
                }
                return Rows.of(rows);
            });
        }
    }

    /** Adds each result of a subquery, which runs for every row. */
    record Lateral(Source.Derived source) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            state.note(this, "subquery");
            Plan plan = source.plan();
            return input.flatMap(row ->
                    plan.open(row, state, plan.range(row, state)).map(result -> Rows.with(row, source.slot(), result)));
        }
    }

    /** Adds the results of a subquery that runs once, and are kept by their side of an equality with the row. */
    record Materialize(Source.Derived source, Equality equality) implements Step {
        private record RowsByKey(Map<@Nullable Object, List<Object>> byKey) {}

        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            return input.flatMap(row -> {
                RowsByKey held = state.once(this, RowsByKey.class, () -> hold(row, state));
                List<Object> results =
                        held.byKey.getOrDefault(Join.hashed(equality.known().eval(row, state)), List.of());
                return Rows.of(results.stream()
                        .map(result -> Rows.with(row, source.slot(), result))
                        .toList());
            });
        }

        private RowsByKey hold(Object[] row, ExecutionState state) {
            state.note(this, "join subquery in memory");
            Plan plan = source.plan();
            Map<@Nullable Object, List<Object>> byKey = new HashMap<>();
            try (Rows rows = plan.open(row, state, plan.range(row, state))) {
                List<Object[]> results = rows.take(state.maxHeld() + 1L);
                state.checkHeld(results.size(), "join a subquery", "Narrow it with WHERE.");
                for (Object[] result : results) {
                    Object key = equality.unknown().eval(Rows.with(row, source.slot(), result), state);
                    byKey.computeIfAbsent(Join.hashed(key), unused -> new ArrayList<>())
                            .add(result);
                }
            }
            return new RowsByKey(byKey);
        }
    }

    /** Sends a batch of rows through other steps, and keeps unextended those for which they give nothing. */
    record LeftJoin(int markSlot, List<Step> steps) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            return input.flatMapBatches(wanted, batch -> {
                List<Object[]> marked = IntStream.range(0, batch.size())
                        .mapToObj(i -> Rows.with(batch.get(i), markSlot, i))
                        .toList();
                Rows matches = applyAll(steps, Rows.of(marked), RowRange.UNLIMITED, state);
                Rows end = Rows.single(Rows.with(batch.get(0), markSlot, batch.size()));
                int[] unmatched = {0};
                return Rows.concat(List.of(() -> matches, () -> end))
                        .closing(matches)
                        .flatMap(match -> {
                            int mark = (Integer) match[markSlot];
                            List<Object[]> rows = new ArrayList<>(batch.subList(Math.min(unmatched[0], mark), mark));
                            if (mark < batch.size()) {
                                rows.add(match);
                            }
                            unmatched[0] = mark + 1;
                            return Rows.of(rows);
                        });
            });
        }
    }
}
