package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.spill.RowFormat;
import dev.kindred.datastore.internal.spill.SpillMap;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.SqlComparator;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How the entities of a source go into a hash table, and come out of it as the matches of a row.
 *
 * @param all finds the entities, whatever the row
 * @param key what an entity, or an element of its list, has to equal; null if each matches every row
 * @param keyIsList whether the key gives a list, any element of which will do
 * @param elements the entity's list, if the key is in one of its elements, which then comes along
 * @param kept what is read of an entity once it has come out
 * @param lastDemand what looking up the matches one by one would have cost the last run, if that had the whole table
 */
record HashJoin(
        Scan all,
        @Nullable Expr key,
        boolean keyIsList,
        Source.@Nullable ElementSource elements,
        Projection kept,
        AtomicLong lastDemand) {
    HashJoin(
            Scan all, @Nullable Expr key, boolean keyIsList, Source.@Nullable ElementSource elements, Projection kept) {
        this(all, key, keyIsList, elements, kept, new AtomicLong());
    }

    /** Equal values get equal forms, and few others do. */
    static @Nullable Object hashed(@Nullable Object value) {
        return value instanceof Key || value instanceof Long || !(value instanceof Temporal)
                ? SqlComparator.identity(value)
                : Casts.to(Instant.class, value);
    }

    /** The run's own table. */
    JoinTable table(ExecutionState state) {
        return state.once(this, JoinTable.class, () -> new JoinTable(this, state));
    }

    /** Puts the entity of a row into a table, under each of its keys. */
    void put(Object[] found, SpillMap table, ExecutionState state) {
        Entity entity = (Entity) found[all.slot()];
        if (key == null) {
            table.put(null, entity);
        } else if (elements != null) {
            Entity holder = kept.trim(entity);
            long unshared = RowFormat.sizeOf(holder);
            Rows each = new Step.Unnest(elements).of(found, state);
            for (Object[] row; (row = each.next()) != null; unshared = 0) {
                Object[] element = {row[elements.slot()], row[elements.keySlot()], null};
                long size = unshared + RowFormat.sizeOf(element);
                element[2] = holder;
                put(key.eval(row, state), element, size, table);
            }
        } else if (keyIsList) {
            Entity holder = kept.trim(entity);
            Set<@Nullable Object> keys = new HashSet<>();
            for (Object element : Attribute.elementsOf(key.eval(found, state))) {
                if (keys.add(hashed(element))) {
                    put(element, holder, keys.size() == 1 ? RowFormat.sizeOf(holder) : 0, table);
                }
            }
            state.charge(all.source(), keys.size());
        } else {
            put(key.eval(found, state), entity, RowFormat.sizeOf(entity), table);
        }
    }

    private static void put(@Nullable Object key, Object match, long size, SpillMap table) {
        if (key != null) {
            table.put(hashed(key), match, size);
        }
    }

    /** Each row with each of its matches in a table. */
    Rows probe(List<Object[]> batch, @Nullable Expr wanted, SpillMap table, JoinTable counted, ExecutionState state) {
        return new Rows() {
            private int position = -1;
            private Iterator<?> matches = Collections.emptyIterator();

            @Override
            public Object @Nullable [] next() {
                while (!matches.hasNext()) {
                    if (position + 1 == batch.size()) {
                        return null;
                    }
                    state.checkTime();
                    Object[] row = batch.get(++position);
                    matches = table.get(wanted == null ? null : hashed(wanted.eval(row, state)));
                }
                counted.noteMatch();
                Object match = matches.next();
                Object[] joined = Rows.with(batch.get(position), all.slot(), match);
                if (elements != null && match instanceof Object[] element) {
                    joined[elements.slot()] = element[0];
                    joined[elements.keySlot()] = element[1];
                    joined[all.slot()] = element[2];
                }
                return joined;
            }
        };
    }
}
