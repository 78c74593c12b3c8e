package dev.kindred.internal.plan;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The slots that some expressions read. */
public final class SlotUsage {
    final BitSet slots = new BitSet();

    /** The slots of which all is read. */
    final BitSet wholes = new BitSet();

    /** The slots whose entity's key is read. */
    final BitSet keys = new BitSet();

    private final Map<Integer, Set<String>> properties = new HashMap<>(0);

    /** Whether the same row may give another value each time. */
    boolean varies;

    static SlotUsage of(Collection<? extends Expr> expressions) {
        SlotUsage usage = new SlotUsage();
        expressions.forEach(expression -> expression.addTo(usage));
        return usage;
    }

    static SlotUsage of(Expr expression) {
        return of(List.of(expression));
    }

    /** The properties that are read of the entity in a slot; null if it is needed whole. */
    @Nullable
    Set<String> propertiesOf(int slot) {
        return wholes.get(slot) ? null : Set.copyOf(properties.getOrDefault(slot, Set.of()));
    }

    /** This and more, as a new usage. */
    SlotUsage and(Collection<? extends Expr> expressions) {
        SlotUsage both = of(expressions);
        both.add(this);
        return both;
    }

    void addProperty(int slot, String name) {
        slots.set(slot);
        properties.computeIfAbsent(slot, unused -> new HashSet<>()).add(name);
    }

    void addKey(int slot) {
        keys.set(slot);
        slots.set(slot);
    }

    void addContent(int slot) {
        slots.set(slot);
        wholes.set(slot);
    }

    void add(SlotUsage other) {
        slots.or(other.slots);
        wholes.or(other.wholes);
        keys.or(other.keys);
        other.properties.forEach((slot, names) -> names.forEach(name -> addProperty(slot, name)));
        varies |= other.varies;
    }

    SlotUsage without(BitSet declared) {
        slots.andNot(declared);
        wholes.andNot(declared);
        keys.andNot(declared);
        properties.keySet().removeIf(declared::get);
        return this;
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    boolean isWithin(BitSet bound) {
        return slots.stream().allMatch(bound::get);
    }
}
