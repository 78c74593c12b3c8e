package dev.kindred.internal.plan;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.internal.spill.SpillMap;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Set;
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
    record Load(Source.Entities source, KeyLookup keys, HashJoin hash) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            int slot = source.slot();
            if (isInRow() && !state.locks(source)) {
                int other = ((Access) keys.values()).slot();
                return input.map(row -> Rows.with(row, slot, row[other])).filter(row -> row[slot] != null);
            }
            state.note(this, () -> "load " + source.type() + " by key");
            Rows referring = keys.isSingle()
                    ? input.map(row ->
                            Rows.with(row, slot, keys.referenceOf(keys.values().eval(row, state))))
                    : input.flatMap(
                            row -> keys.sorted(row, state).map(reference -> Rows.with(row, slot, reference[0])));
            JoinTable table = hash.table(state);
            return referring.flatMapBatches(wanted, batch -> {
                // Decoding a whole kind for the sake of some entities would spare nothing.
                SpillMap whole = hash.kept().later() == null ? null : table.readPaidFor(batch.get(0), batch.size());
                return whole != null
                        ? hash.probe(batch, new Access.Slot(slot), whole, table, state)
                        : state.locking(load(batch, state), source);
            });
        }

        /** Whether the row has the entity already, as after {@code member = e}, and only its key is read. */
        private boolean isInRow() {
            return !keys.areIds()
                    && keys.values() instanceof Access.ReferenceAccess other
                    && other.kind().equals(keys.kind())
                    && source.type().superclass() == null
                    && Set.of().equals(hash.kept().later());
        }

        private Rows load(List<Object[]> batch, ExecutionState state) {
            int slot = source.slot();
            ClassModel type = source.type();
            Collection<Key> references = batch.size() == 1 ? new ArrayList<>(1) : new LinkedHashSet<>();
            for (Object[] row : batch) {
                if (row[slot] instanceof Key reference) {
                    references.add(reference);
                }
            }
            Map<Key, Entity> found = state.reading(source, () -> state.load(references));
            state.charge(source, Scan.QUERY_COST + batch.size());
            List<Object[]> rows = new ArrayList<>(batch.size());
            for (Object[] row : batch) {
                Entity entity = row[slot] instanceof Key reference ? found.get(reference) : null;
                if (entity != null
                        && (type.superclass() == null
                                || type.kind().classOf(entity).isA(type))) {
                    rows.add(Rows.with(row, slot, hash.kept().trim(entity)));
                }
            }
            return Rows.of(rows);
        }
    }

    /** Adds each element of a list. A null element is none, as a table would have no row for it. */
    record Unnest(Source.ElementSource source) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            return input.flatMap(row -> of(row, state));
        }

        Rows of(Object[] row, ExecutionState state) {
            List<?> all = Attribute.elementsOf(source.list().eval(row, state));
            state.noteEffort(all.size());
            ListIterator<?> elements = all.listIterator();
            return () -> {
                while (elements.hasNext()) {
                    Object key = (long) elements.nextIndex();
                    Object element = elements.next();
                    Object value = element instanceof Tagged tagged ? tagged.value() : element;
                    if (source.entries() && element instanceof EmbeddedEntity entry) {
                        key = entry.get(Plural.ENTRY_KEY, Object.class);
                        value = entry.get(Plural.ENTRY_VALUE, Object.class);
                    }
                    if (value != null) {
                        Object[] extended = Rows.with(row, source.slot(), value);
                        extended[source.keySlot()] = key;
                        return extended;
                    }
                }
                return null;
            };
        }
    }

    /** Adds each result of a subquery, which runs for every row. */
    record Lateral(Source.Derived source) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            state.note(this, () -> "subquery");
            Plan plan = source.plan();
            return input.flatMap(row ->
                    plan.open(row, state, plan.range(row, state)).map(result -> Rows.with(row, source.slot(), result)));
        }
    }

    /** Adds the results of a subquery that runs once, and are kept by their side of an equality with the row. */
    record Materialize(Source.Derived source, Equality equality) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            return input.flatMap(row -> {
                Iterator<?> results = state.once(this, SpillMap.class, () -> hold(row, state))
                        .get(HashJoin.hashed(equality.known().eval(row, state)));
                return () -> {
                    state.noteEffort(1);
                    return results.hasNext() ? Rows.with(row, source.slot(), results.next()) : null;
                };
            });
        }

        private SpillMap hold(Object[] row, ExecutionState state) {
            state.note(this, () -> "join subquery in memory");
            Plan plan = source.plan();
            SpillMap byKey = new SpillMap(state.budget());
            try (Rows rows = plan.open(row, state, plan.range(row, state))) {
                for (Object[] result; (result = rows.next()) != null; ) {
                    Object key = equality.unknown().eval(Rows.with(row, source.slot(), result), state);
                    if (key != null) {
                        byKey.put(HashJoin.hashed(key), result);
                    }
                }
            }
            return byKey;
        }
    }

    /** Sends a batch of rows through other steps, and keeps unextended those for which they give nothing. */
    record LeftJoin(int markSlot, List<Step> steps) implements Step {
        @Override
        public Rows apply(Rows input, long wanted, ExecutionState state) {
            return input.flatMapBatches(wanted, batch -> {
                List<Object[]> marked = new ArrayList<>(batch.size());
                batch.forEach(row -> marked.add(Rows.with(row, markSlot, marked.size())));
                return new Rows.DerivedRows(applyAll(steps, Rows.of(marked), RowRange.UNLIMITED, state)) {
                    private Object @Nullable [] match;

                    /** The rows before this one have been given, extended or not. */
                    private int unmatched;

                    @Override
                    public Object @Nullable [] next() {
                        match = match != null ? match : source.next();
                        int mark = match == null ? batch.size() : (Integer) match[markSlot];
                        if (unmatched < mark) {
                            return batch.get(unmatched++);
                        }
                        Object[] given = match;
                        match = null;
                        unmatched = mark + 1;
                        return given;
                    }
                };
            });
        }
    }
}
