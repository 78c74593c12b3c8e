package dev.kindred.internal.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Every combination of the sources for which all the conditions hold. */
public record QueryBlock(List<Source> sources, List<Expr> conditions) {
    public QueryBlock {
        sources = List.copyOf(sources);
        conditions = conditions.stream()
                .flatMap(condition -> BooleanExpr.conjuncts(condition).stream())
                .toList();
    }

    BitSet declared() {
        BitSet declared = new BitSet();
        sources.forEach(source -> declared.or(source.declared()));
        return declared;
    }

    SlotUsage usage() {
        SlotUsage usage = SlotUsage.of(conditions);
        sources.forEach(source -> usage.add(source.needs()));
        return usage;
    }

    /**
     * The same block with fewer left joins. One whose empty rows a condition rejects becomes an inner join, which may
     * then drive the query; one that is dispensable and unread is dropped.
     *
     * @param read what the rest of the query reads
     */
    QueryBlock simplified(SlotUsage read) {
        for (Source source : sources) {
            if (source instanceof Source.Outer outer) {
                List<Source> others = new ArrayList<>(sources);
                others.remove(outer);
                BitSet slots = outer.declared();
                if (conditions.stream().anyMatch(condition -> failsWithout(condition, slots))) {
                    others.addAll(sources.indexOf(outer), outer.block().sources());
                    List<Expr> all = new ArrayList<>(outer.block().conditions());
                    all.addAll(conditions);
                    return new QueryBlock(others, all).simplified(read);
                }
                QueryBlock rest = new QueryBlock(others, conditions);
                if (outer.dispensable()
                        && !read.slots.intersects(slots)
                        && !rest.usage().slots.intersects(slots)) {
                    return rest.simplified(read);
                }
            }
        }
        return this;
    }

    private static boolean failsWithout(Expr condition, BitSet slots) {
        if (condition instanceof BooleanExpr.Junction junction) {
            Predicate<Expr> fails = part -> failsWithout(part, slots);
            return junction.all()
                    ? junction.operands().stream().anyMatch(fails)
                    : junction.operands().stream().allMatch(fails);
        }
        if (condition instanceof BooleanExpr.Not not && not.condition() instanceof BooleanExpr.IsNull isNull) {
            return isNullWithout(isNull.value(), slots);
        }
        return condition instanceof BooleanExpr.Any any
                ? isNullWithout(any.value(), slots)
                : isNullWithout(condition, slots);
    }

    private static boolean isNullWithout(Expr value, BitSet slots) {
        if (value instanceof Access access) {
            return slots.get(access.slot()) && !(access instanceof Access.HeldReferences);
        }
        boolean strict = value instanceof BooleanExpr.Compare
                || value instanceof BooleanExpr.Like
                || value instanceof BooleanExpr.Not
                || value instanceof Expr.Id
                || value instanceof Expr.Field
                || value instanceof Expr.Folded
                || (value instanceof Expr.Call call && call.function().strict());
        return strict && value.operands().stream().anyMatch(operand -> isNullWithout(operand, slots));
    }
}
