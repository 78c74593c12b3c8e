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
sealed interface Step permits Scan, Join, Step.Where, Step.Load, Step.Unnest, Step.Nested, Step.Kept, Step.LeftJoin {
    /** @param wanted how many rows will probably be taken */
    Rows apply(Rows input, long wanted, Run run);

    static Rows applyAll(List<Step> steps, Rows input, long wanted, Run run) {
        Rows rows = input;
        for (Step step : steps) {
            rows = step.apply(rows, wanted, run);
        }
        return rows;
    }

    /** Keeps the rows for which a condition holds. */
    record Where(Expr condition) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, Run run) {
            return input.filter(row -> condition.holds(row, run));
        }
    }

    /** Adds the entities that each row refers to, which are read in batches. */
    record Load(Source.Entities source, Keys keys) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, Run run) {
            run.note(this, "load " + source.type() + " by key");
            int slot = source.slot();
            return input.flatMap(row -> Rows.of(keys.references(row, run).stream()
                            .sorted()
                            .map(reference -> Rows.with(row, slot, reference))
                            .toList()))
                    .flatMapBatches(wanted, batch -> run.locking(load(batch, run), source));
        }

        private Rows load(List<Object[]> batch, Run run) {
            int slot = source.slot();
            ClassModel type = source.type();
            Set<Key> references = new LinkedHashSet<>();
            batch.forEach(row -> references.add((Key) row[slot]));
            Map<Key, Entity> found = run.load(references);
            return Rows.of(batch)
                    .map(row -> Rows.with(row, slot, found.get((Key) row[slot])))
                    .filter(row -> row[slot] instanceof Entity entity
                            && (type.superclass() == null
                                    || type.kind().classOf(entity).isA(type)));
        }
    }

    /** Adds each element of a list. A null element is none, as a table would have no row for it. */
    record Unnest(Source.Elements source) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, Run run) {
            return input.flatMap(row -> {
                List<Object[]> rows = new ArrayList<>();
                long position = 0;
                for (Object element : Attribute.elementsOf(source.list().eval(row, run))) {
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
    record Nested(Source.Derived source) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, Run run) {
            run.note(this, "subquery");
            Plan plan = source.plan();
            return input.flatMap(row ->
                    plan.open(row, run, plan.window(row, run)).map(result -> Rows.with(row, source.slot(), result)));
        }
    }

    /** Adds the results of a subquery that runs once, and are kept by their side of an equality with the row. */
    record Kept(Source.Derived source, Equality equality) implements Step {
        private record Held(Map<@Nullable Object, List<Object>> byKey) {}

        @Override
        public Rows apply(Rows input, long wanted, Run run) {
            return input.flatMap(row -> {
                Held held = run.once(this, Held.class, () -> hold(row, run));
                List<Object> results =
                        held.byKey.getOrDefault(Join.hashed(equality.known().eval(row, run)), List.of());
                return Rows.of(results.stream()
                        .map(result -> Rows.with(row, source.slot(), result))
                        .toList());
            });
        }

        private Held hold(Object[] row, Run run) {
            run.note(this, "join subquery in memory");
            Plan plan = source.plan();
            Map<@Nullable Object, List<Object>> byKey = new HashMap<>();
            try (Rows rows = plan.open(row, run, plan.window(row, run))) {
                List<Object[]> results = rows.take(run.maxHeld() + 1L);
                run.checkHeld(results.size(), "join a subquery", "Narrow it with WHERE.");
                for (Object[] result : results) {
                    Object key = equality.unknown().eval(Rows.with(row, source.slot(), result), run);
                    byKey.computeIfAbsent(Join.hashed(key), unused -> new ArrayList<>())
                            .add(result);
                }
            }
            return new Held(byKey);
        }
    }

    /** Sends a batch of rows through other steps, and keeps unextended those for which they give nothing. */
    record LeftJoin(int markSlot, List<Step> steps) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, Run run) {
            return input.flatMapBatches(wanted, batch -> {
                List<Object[]> marked = IntStream.range(0, batch.size())
                        .mapToObj(i -> Rows.with(batch.get(i), markSlot, i))
                        .toList();
                Rows matches = applyAll(steps, Rows.of(marked), Window.UNLIMITED, run);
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
