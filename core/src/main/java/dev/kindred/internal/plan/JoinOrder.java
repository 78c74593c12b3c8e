package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts a block's sources in order, greedily: it starts with the one that its conditions narrow most, goes on along
 * the joins, and tests each condition as soon as it can.
 */
final class JoinOrder {
    private final List<Source> sources;
    private final List<Expr> conditions;
    private final Map<Integer, Source.ElementSource> lists = new HashMap<>();
    private final BitSet known;
    private final SlotUsage read;
    private final List<OrderAndLimit.Order> orders;
    private final boolean paged;
    private final boolean correlated;
    private final List<Step> steps = new ArrayList<>();

    /** Whether the steps so far give at most one row, so that the next one decides the order. */
    private boolean single;

    private boolean sorted;
    private boolean started;
    private int firstSlot = -1;

    /** For the first source, if it is read in order though another is more selective: what that other leaves of it. */
    private @Nullable Restriction narrowing;

    /**
     * @param known the slots that the input rows have
     * @param read what is read of the block's rows afterwards
     * @param single whether the input is one row
     */
    JoinOrder(
            QueryBlock block,
            BitSet known,
            SlotUsage read,
            List<OrderAndLimit.Order> orders,
            boolean paged,
            boolean single) {
        this.sources = new ArrayList<>(block.sources());
        this.conditions = new ArrayList<>(block.conditions());
        this.known = (BitSet) known.clone();
        this.read = read;
        this.orders = orders;
        this.paged = paged;
        this.correlated = !known.isEmpty();
        this.single = single;
        for (Source source : sources) {
            if (source instanceof Source.ElementSource elements) {
                lists.put(elements.slot(), elements);
            }
        }
    }

    boolean isSorted() {
        return sorted || single;
    }

    /** The slot of the entity that the rows start from, or -1. */
    int firstSlot() {
        return firstSlot;
    }

    List<Step> steps() {
        while (!sources.isEmpty()) {
            Source next = next();
            sources.remove(next);
            add(next);
            started = true;
            known.or(next.declared());
            test();
        }
        test();
        return List.copyOf(steps);
    }

    private void test() {
        List<Expr> ready = conditions.stream()
                .filter(condition -> SlotUsage.of(condition).isWithin(known))
                .toList();
        if (!ready.isEmpty()) {
            conditions.removeAll(ready);
            steps.add(new Step.Where(BooleanExpr.and(ready)));
        }
    }

    private Source next() {
        if (sources.size() == 1) {
            return sources.get(0);
        }
        Source best = best();
        if (!started
                && known.isEmpty()
                && sources.get(0) instanceof Source.Entities first
                && !best.equals(first)
                && !paged
                && path(first).isSorted()) {
            narrowing = best instanceof Source.Entities other ? path(first).narrowedBy(path(other)) : null;
            return narrowing != null ? first : best;
        }
        return paged && !started ? sources.get(0) : best;
    }

    private Source best() {
        Source best = null;
        int bestRank = Integer.MIN_VALUE;
        for (Source source : sources) {
            int rank = source.needs().isWithin(known) ? rank(source) : Integer.MIN_VALUE;
            if (rank > bestRank) {
                best = source;
                bestRank = rank;
            }
        }
        return requireNonNull(best);
    }

    /** What is tied to the row comes before what is not, which would multiply it. */
    private int rank(Source source) {
        if (source instanceof Source.Entities entities) {
            AccessPath path = path(entities);
            return path.selectivity() + (path.isJoined() ? 1_000 : 0);
        }
        if (source instanceof Source.Derived) {
            return started ? 500 : AccessPath.BY_KEY - 1;
        }
        return source instanceof Source.ElementSource ? 2_000 : started || !known.isEmpty() ? 400 : -1;
    }

    private AccessPath path(Source.Entities entities) {
        return new AccessPath(entities, conditions, lists, known, single ? orders : List.of(), paged && !started);
    }

    private void add(Source source) {
        if (source instanceof Source.Entities entities) {
            AccessPath path = path(entities);
            conditions.removeAll(path.tested());
            Step step = path.step(
                    this::readLater,
                    single && (known.isEmpty() || (!correlated && path.isSorted())),
                    started ? null : narrowing);
            steps.add(step);
            Source.ElementSource along = step instanceof Join join ? join.hash().elements() : null;
            if (along != null) {
                sources.remove(along);
                known.or(along.declared());
            }
            firstSlot = started ? firstSlot : entities.slot();
            sorted |= path.isSorted();
            single &= path.isSingle();
            return;
        }
        single = false;
        if (source instanceof Source.ElementSource elements) {
            steps.add(new Step.Unnest(elements));
        } else if (source instanceof Source.Derived derived) {
            steps.add(known.isEmpty() || !derived.needs().isEmpty() ? new Step.Lateral(derived) : kept(derived));
        } else if (source instanceof Source.Outer outer) {
            SlotUsage later = readLater(null);
            QueryBlock block = outer.block().simplified(later);
            steps.add(new Step.LeftJoin(
                    outer.markSlot(), new JoinOrder(block, known, later, List.of(), false, false).steps()));
        }
    }

    private Step kept(Source.Derived derived) {
        return new Step.Materialize(
                derived,
                conditions.stream()
                        .flatMap(condition -> Equality.in(condition, known).stream())
                        .filter(equality -> !equality.many()
                                && SlotUsage.of(equality.unknown()).isWithin(derived.declared()))
                        .findFirst()
                        .orElse(new Equality(Constant.TRUE, Constant.TRUE, false)));
    }

    private SlotUsage readLater(@Nullable Source except) {
        SlotUsage later = new QueryBlock(
                        sources.stream()
                                .filter(source -> !source.equals(except))
                                .toList(),
                        conditions)
                .usage();
        later.add(read);
        return later;
    }
}
