package dev.kindred.internal.plan;

import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.Ordering;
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

    private record Held(@Nullable Map<@Nullable Object, List<Object>> byKey) {}

    @Override
    public Rows apply(Rows input, long wanted, Run run) {
        Keys parents = each.parents();
        if (parents != null) {
            return inBatches(input, "parent", batch -> childrenOf(batch, parents, run), wanted, run);
        }
        if (equality != null && column != null && column.is(Column.Trait.INDEXED)) {
            Restriction.Among among = new Restriction.Among(column, equality.known(), true);
            return inBatches(
                    input,
                    column.property(),
                    batch -> among.bind(batch.stream()
                            .map(row -> among.values().eval(row, run))
                            .distinct()
                            .toList()),
                    wanted,
                    run);
        }
        run.note(all.source(), "join " + all.type() + " in memory");
        return input.flatMap(row -> join(
                Collections.singletonList(row), run.once(this, Held.class, () -> everything(row, run)), wanted, run));
    }

    private Rows inBatches(Rows input, String by, Function<List<Object[]>, Pushed> matching, long wanted, Run run) {
        run.note(all.source(), "join " + all.type() + " by " + by);
        return input.flatMapBatches(wanted, batch -> {
            // Strict mode limits a filter's alternatives.
            boolean together = batch.size() > 1 && !run.work().settings().mode().limitsQueries();
            Held held = together
                    ? hold(batch.get(0), matching.apply(batch), Math.min(WORTH_HOLDING, run.maxHeld()), run)
                    : new Held(null);
            return join(batch, held, wanted, run);
        });
    }

    private Pushed childrenOf(List<Object[]> batch, Keys parents, Run run) {
        Set<Key> references = new LinkedHashSet<>();
        batch.forEach(row -> references.addAll(parents.references(row, run)));
        return Pushed.any(run.work().locate(references).values().stream()
                .map(parent -> Pushed.of(
                        RelatedEntities.childrenOf(parent, all.type().kind().name()), false))
                .toList());
    }

    private Held everything(Object[] row, Run run) {
        Held held = hold(
                row, Pushed.ALWAYS, equality == null ? Math.min(WORTH_HOLDING, run.maxHeld()) : run.maxHeld(), run);
        if (held.byKey == null && equality != null) {
            String advice = column == null
                    ? "Join on an indexed attribute of " + all.type() + "."
                    : "Index " + all.type() + "." + column.property() + ".";
            run.checkHeld(Long.MAX_VALUE, "join " + all.type(), advice);
        }
        return held;
    }

    private Held hold(Object[] row, Pushed extra, int most, Run run) {
        List<Object[]> found;
        try (Rows rows = all.open(row, extra, Window.ALL, run)) {
            found = rows.take(most + 1L);
        }
        if (found.size() > most) {
            return new Held(null);
        }
        Map<@Nullable Object, List<Object>> byKey = new HashMap<>();
        for (Object[] match : found) {
            for (Object key : keysOf(match, run)) {
                byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(match[all.slot()]);
            }
        }
        return new Held(byKey);
    }

    private Set<@Nullable Object> keysOf(Object[] match, Run run) {
        Object value = equality == null ? null : equality.unknown().eval(match, run);
        if (column == null || !column.is(Column.Trait.ELEMENT)) {
            return Collections.singleton(hashed(value));
        }
        Set<@Nullable Object> keys = new HashSet<>();
        Attribute.elementsOf(value).forEach(key -> keys.add(hashed(key)));
        return keys;
    }

    /** Equal values get equal forms, and few others do. */
    static @Nullable Object hashed(@Nullable Object value) {
        return value instanceof java.time.temporal.Temporal ? Casts.to(Instant.class, value) : Ordering.identity(value);
    }

    private Rows join(List<Object[]> batch, Held held, long wanted, Run run) {
        Map<@Nullable Object, List<Object>> byKey = held.byKey;
        if (byKey == null) {
            return each.apply(Rows.of(batch), wanted, run);
        }
        return Rows.of(batch)
                .flatMap(row -> {
                    run.checkTime();
                    Object key =
                            equality == null ? null : hashed(equality.known().eval(row, run));
                    Iterator<Object> matches = (key == null && equality != null
                                    ? List.of()
                                    : byKey.getOrDefault(key, List.of()))
                            .iterator();
                    return () -> matches.hasNext() ? Rows.with(row, all.slot(), matches.next()) : null;
                })
                .filter(row -> each.condition().holds(row, run));
    }
}
