package dev.kindred.internal.fragment;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import org.jspecify.annotations.Nullable;

/**
 * Where a plan has the parts of a row: that of an entity, or that of a collection's own table.
 *
 * @param entity the slot of the entity, or of a collection's element that is one
 * @param owner the reference to the collection's owner
 * @param key the element's map key, or its position from 0
 */
public record FragmentRow(int entity, Expr owner, Expr element, Expr key) {
    /** The layout that {@link #values} fills, for a fragment that is evaluated outside a query. */
    public static final FragmentRow ALONE =
            new FragmentRow(0, new Access.Slot(1), new Access.Slot(2), new Access.Slot(3));

    public static FragmentRow of(int entity) {
        return new FragmentRow(entity, Constant.NULL, Constant.NULL, Constant.NULL);
    }

    public static Object[] values(
            @Nullable Entity entity, @Nullable Key owner, @Nullable Object element, @Nullable Object key) {
        return new Object[] {entity, owner, element, key};
    }

    public static Object[] values(Entity entity) {
        return new Object[] {entity};
    }
}
