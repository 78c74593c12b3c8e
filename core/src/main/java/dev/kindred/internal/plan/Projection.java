package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.spill.RowFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The properties that are read of the entities in one slot. Null stands for the whole entity.
 *
 * @param later those that the steps after its own read
 * @param tested those that its own condition reads
 * @param both the two together
 */
record Projection(
        @Nullable Set<String> later,
        @Nullable Set<String> tested,
        @Nullable Set<String> both) {
    /** Copying a smaller entity would take longer than holding it. */
    private static final int WORTH_TRIMMING = 1 << 10;

    static Projection of(int slot, SlotUsage later, List<Expr> conditions) {
        return new Projection(
                later.propertiesOf(slot),
                SlotUsage.of(conditions).propertiesOf(slot),
                later.and(conditions).propertiesOf(slot));
    }

    /** An entity without any large property that no later step reads, so that none holds it. */
    Entity trim(Entity entity) {
        if (later == null || entity.properties().size() == 0 || RowFormat.sizeOf(entity) < WORTH_TRIMMING) {
            return entity;
        }
        Entity.Builder part = Entity.builder(entity.key());
        later.stream().filter(entity::has).forEach(name -> part.set(name, entity.get(name)));
        return part.build();
    }
}
