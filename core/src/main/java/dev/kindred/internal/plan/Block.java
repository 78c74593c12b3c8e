package dev.kindred.internal.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Every combination of the sources for which all the conditions hold. */
public record Block(List<Source> sources, List<Expr> conditions) {
    public Block {
        sources = List.copyOf(sources);
        conditions = conditions.stream()
                .flatMap(condition -> Condition.conjuncts(condition).stream())
                .toList();
    }

    BitSet declared() {
        BitSet declared = new BitSet();
        sources.forEach(source -> declared.or(source.declared()));
        return declared;
    }

    Usage usage() {
        Usage usage = Usage.of(conditions);
        sources.forEach(source -> usage.add(source.needs()));
        return usage;
    }

    /**
     * The same block with fewer left joins. One whose empty rows a condition rejects becomes an inner join, which may
     * then drive the query; one that is dispensable and unread is dropped.
     *
     * @param read what the rest of the query reads
     */
    Block simplified(Usage read) {
        for (Source source : sources) {
            if (source instanceof Source.Outer outer) {
                List<Source> others = new ArrayList<>(sources);
                others.remove(outer);
                BitSet slots = outer.declared();
                if (conditions.stream().anyMatch(condition -> failsWithout(condition, slots))) {
                    others.addAll(sources.indexOf(outer), outer.block().sources());
                    List<Expr> all = new ArrayList<>(outer.block().conditions());
                    all.addAll(conditions);
                    return new Block(others, all).simplified(read);
                }
                Block rest = new Block(others, conditions);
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
        if (condition instanceof Condition.Junction junction) {
            Predicate<Expr> fails = part -> failsWithout(part, slots);
            return junction.all()
                    ? junction.operands().stream().anyMatch(fails)
                    : junction.operands().stream().allMatch(fails);
        }
        if (condition instanceof Condition.Not not && not.condition() instanceof Condition.IsNull isNull) {
            return isNullWithout(isNull.value(), slots);
        }
        return condition instanceof Condition.Any any
                ? isNullWithout(any.value(), slots)
                : isNullWithout(condition, slots);
    }

    private static boolean isNullWithout(Expr value, BitSet slots) {
        if (value instanceof Access access) {
            return slots.get(access.slot()) && !(access instanceof Access.Held);
        }
        boolean strict = value instanceof Condition.Compare
                || value instanceof Condition.Like
                || value instanceof Condition.Not
                || value instanceof Expr.Id
                || value instanceof Expr.Field
                || (value instanceof Expr.Call call && call.function().strict());
        return strict && value.operands().stream().anyMatch(operand -> isNullWithout(operand, slots));
    }
}
