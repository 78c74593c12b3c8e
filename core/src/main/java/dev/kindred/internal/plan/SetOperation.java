package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.Ordering;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * UNION, INTERSECT or EXCEPT, from left to right.
 *
 * @param all whether duplicates count
 * @param arrangement its keys read the results as if they were rows
 */
public record SetOperation(Kind kind, boolean all, List<Plan> parts, Arrangement arrangement) implements Plan {
    /** The operators. */
    public enum Kind {
        UNION,
        INTERSECT,
        EXCEPT
    }

    @Override
    public Window window(Object[] outer, Run run) {
        return arrangement.window(outer, run);
    }

    @Override
    public Usage outer() {
        Usage usage = new Usage();
        parts.forEach(part -> usage.add(part.outer()));
        return usage;
    }

    @Override
    public Rows open(Object[] outer, Run run, Window window) {
        run.note(this, kind.name().toLowerCase(Locale.ROOT));
        List<Supplier<Rows>> opened = parts.stream()
                .<Supplier<Rows>>map(part -> () -> part.open(outer, run, part.window(outer, run)))
                .toList();
        Rows rows = Rows.concat(kind == Kind.UNION ? opened : opened.subList(0, 1));
        if (!all) {
            Map<@Nullable Object, Long> seen = new HashMap<>();
            rows = rows.filter(row -> count(seen, row, run) == 1);
        }
        for (Supplier<Rows> other : kind == Kind.UNION ? List.<Supplier<Rows>>of() : opened.subList(1, opened.size())) {
            Map<@Nullable Object, Long> counts = counts(other, run);
            rows = rows.filter(row -> {
                Long left = counts.computeIfPresent(identity(row), (unused, count) -> count - 1);
                return (left != null && left >= 0) == (kind == Kind.INTERSECT);
            });
        }
        return (arrangement.orders().isEmpty() ? rows : sorted(rows, window, run)).slice(window);
    }

    private Rows sorted(Rows rows, Window window, Run run) {
        List<Expr> keys = arrangement.keys();
        Rows keyed = rows.map(result -> {
            Object[] entry = Arrays.copyOf(Expr.evalAll(keys, result, run), keys.size() + 1);
            entry[keys.size()] = result;
            return entry;
        });
        return arrangement.sort(keyed, 0, window.end(), run).map(entry -> (Object[]) entry[keys.size()]);
    }

    private Map<@Nullable Object, Long> counts(Supplier<Rows> part, Run run) {
        Map<@Nullable Object, Long> counts = new HashMap<>();
        try (Rows rows = part.get()) {
            for (Object[] row = rows.next(); row != null; row = rows.next()) {
                count(counts, row, run);
            }
        }
        return counts;
    }

    private long count(Map<@Nullable Object, Long> counts, Object[] row, Run run) {
        long count = counts.merge(identity(row), 1L, Long::sum);
        run.checkHeld(counts.size(), "compute " + kind, "Narrow its parts with WHERE, or use UNION ALL or EXISTS.");
        return count;
    }

    private static @Nullable Object identity(Object[] row) {
        return Ordering.identity(Arrays.asList(row));
    }
}
