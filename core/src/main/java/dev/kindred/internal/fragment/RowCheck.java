package dev.kindred.internal.fragment;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.work.CheckException;
import dev.kindred.internal.work.UnitOfWork;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A check constraint. As in SQL, a row breaks it only if the condition is false, and not if it is unknown.
 *
 * @param collection the way to the collection whose elements are its rows; empty if the entity is
 */
public record RowCheck(@Nullable String name, String sql, Expr condition, List<Attribute> collection) {
    public void require(ClassModel type, Entity entity, UnitOfWork work) {
        ExecutionState state = new ExecutionState(work, new Object[0]);
        if (collection.isEmpty()) {
            require(FragmentRow.values(entity), entity.key(), state);
            return;
        }
        Attribute attribute = Attribute.last(collection);
        Key owner = type.kind().referenceTo(entity.key());
        long position = 0;
        for (Object item : Attribute.elementsOf(Attribute.read(collection, type.kind(), entity, entity))) {
            Object[] row = requireNonNull(attribute.plural()).hasEntries() && item instanceof EmbeddedEntity entry
                    ? FragmentRow.values(null, owner, entry.get(Plural.ENTRY_VALUE), entry.get(Plural.ENTRY_KEY))
                    : FragmentRow.values(null, owner, item, position);
            if (item != null) {
                require(row, "An element of " + attribute + " in " + entity.key(), state);
            }
            position++;
        }
    }

    private void require(Object[] row, Object what, ExecutionState state) {
        if (condition.eval(row, state) instanceof Boolean truth && !truth) {
            throw new CheckException(what.toString(), name, sql);
        }
    }
}
