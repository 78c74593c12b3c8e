package dev.kindred.internal.plan;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/** The slots that some expressions read. */
public final class Usage {
    final BitSet slots = new BitSet();

    /** The slots of which more is read than an entity's key. */
    final BitSet contents = new BitSet();

    static Usage of(Collection<? extends Expr> expressions) {
        Usage usage = new Usage();
        expressions.forEach(expression -> expression.addTo(usage));
        return usage;
    }

    static Usage of(Expr expression) {
        return of(List.of(expression));
    }

    void addKey(int slot) {
        slots.set(slot);
    }

    void addContent(int slot) {
        slots.set(slot);
        contents.set(slot);
    }

    void add(Usage other) {
        slots.or(other.slots);
        contents.or(other.contents);
    }

    Usage without(BitSet declared) {
        slots.andNot(declared);
        contents.andNot(declared);
        return this;
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    boolean isWithin(BitSet bound) {
        return slots.stream().allMatch(bound::get);
    }
}
