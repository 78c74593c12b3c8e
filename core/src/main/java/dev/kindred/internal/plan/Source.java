package dev.kindred.internal.plan;

import dev.kindred.internal.model.ClassModel;
import java.util.Arrays;
import java.util.BitSet;

/** Something that a query ranges over, which fills slots of its rows. */
public sealed interface Source {
    /** The slots that it fills. */
    BitSet declared();

    /** What has to be in the row before it. */
    SlotUsage needs();

    private static BitSet slots(int... indexes) {
        BitSet slots = new BitSet();
        Arrays.stream(indexes).forEach(slots::set);
        return slots;
    }

    /** The entities of a class. Conditions tie them to the rest of the row. */
    record Entities(int slot, ClassModel type) implements Source {
        @Override
        public BitSet declared() {
            return slots(slot);
        }

        @Override
        public SlotUsage needs() {
            return new SlotUsage();
        }
    }

    /**
     * The elements of a stored list.
     *
     * @param keySlot takes the position, or the key of a map's entry
     * @param entries whether the elements are a map's entries
     */
    record ElementSource(int slot, int keySlot, Expr list, boolean entries) implements Source {
        @Override
        public BitSet declared() {
            return slots(slot, keySlot);
        }

        @Override
        public SlotUsage needs() {
            return SlotUsage.of(list);
        }
    }

    /** The results of a subquery. */
    record Derived(int slot, Plan plan) implements Source {
        @Override
        public BitSet declared() {
            return slots(slot);
        }

        @Override
        public SlotUsage needs() {
            return plan.outer();
        }
    }

    /**
     * A left join: the block's rows, or one with its slots empty if it has none.
     *
     * @param markSlot a spare slot, to tell which row a match belongs to
     * @param dispensable whether the results are the same without it if nothing reads its slots
     */
    record Outer(int markSlot, QueryBlock block, boolean dispensable) implements Source {
        @Override
        public BitSet declared() {
            return block.declared();
        }

        @Override
        public SlotUsage needs() {
            return block.usage().without(declared());
        }
    }
}
