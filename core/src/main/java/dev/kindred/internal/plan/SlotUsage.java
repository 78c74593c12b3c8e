package dev.kindred.internal.plan;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/** The slots that some expressions read. */
public final class SlotUsage {
    final BitSet slots = new BitSet();

    /** The slots of which more is read than an entity's key. */
    final BitSet contents = new BitSet();

    static SlotUsage of(Collection<? extends Expr> expressions) {
        SlotUsage usage = new SlotUsage();
        expressions.forEach(expression -> expression.addTo(usage));
        return usage;
    }

    static SlotUsage of(Expr expression) {
        return of(List.of(expression));
    }

    void addKey(int slot) {
        slots.set(slot);
    }

    void addContent(int slot) {
        slots.set(slot);
        contents.set(slot);
    }

    void add(SlotUsage other) {
        slots.or(other.slots);
        contents.or(other.contents);
    }

    SlotUsage without(BitSet declared) {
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
