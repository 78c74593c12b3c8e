package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression that reads one slot of the row. It is null where an outer join has left the slot empty. */
public sealed interface Access extends Expr {
    int slot();

    @Override
    default void addTo(SlotUsage usage) {
        usage.addContent(slot());
    }

    /** What the slot holds. */
    record Slot(int slot) implements Access {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return row[slot];
        }
    }

    /** One of the results of a subquery that the query selects from. */
    record Item(int slot, int index) implements Access {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return row[slot] instanceof Object[] items ? items[index] : null;
        }
    }

    /** The reference to an entity. */
    record ReferenceAccess(int slot, KindModel kind) implements Access {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return row[slot] instanceof Entity entity ? kind.referenceTo(entity.key()) : null;
        }

        @Override
        public void addTo(SlotUsage usage) {
            usage.addKey(slot);
        }
    }

    /** The reference to an entity's parent, if that is of the given kind. */
    record OwnerAccess(int slot, KindModel ownerKind) implements Access {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return row[slot] instanceof Entity entity ? ownerKind.referenceToParentOf(entity.key()) : null;
        }

        @Override
        public void addTo(SlotUsage usage) {
            usage.addKey(slot);
        }
    }

    /** The entity name of an entity's class. */
    record ClassName(int slot, KindModel kind) implements Access {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return row[slot] instanceof Entity entity ? kind.classOf(entity).name() : null;
        }

        @Override
        public void addTo(SlotUsage usage) {
            usage.addProperty(slot, KindModel.CLASS_PROPERTY);
        }
    }

    /**
     * An entity's attribute, at the end of a path through embeddables.
     *
     * @param property if it is a single value in a property of the entity itself, the name of that
     * @param plain the class of the values there that need no conversion; {@code Void} if all do
     */
    record PropertyAccess(
            int slot,
            KindModel kind,
            List<Attribute> path,
            @Nullable String property,
            Class<?> plain) implements Access {
        public PropertyAccess(int slot, KindModel kind, List<Attribute> path) {
            this(slot, kind, path, ownProperty(path), plainClass(path.get(0).value()));
        }

        /** The catalog interns its names too, so that finding a property compares addresses. */
        private static @Nullable String ownProperty(List<Attribute> path) {
            String name = path.size() == 1 && path.get(0).plural() == null
                    ? path.get(0).property()
                    : null;
            return name == null ? null : name.intern();
        }

        private static Class<?> plainClass(ValueModel value) {
            return value instanceof ValueModel.Basic basic && basic.codec().fromText() == null
                    ? basic.codec().storedType()
                    : Void.class;
        }

        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            if (property != null && row[slot] instanceof Entity entity) {
                Object held = entity.get(property);
                return held != null && held.getClass() == plain
                        ? held
                        : path.get(0).valueIn(entity, property, entity.key());
            }
            if (Attribute.last(path).plural() != null) {
                state.work().noteQueried(Attribute.last(path));
            }
            return row[slot] instanceof Entity entity ? Attribute.read(path, kind, entity, entity) : null;
        }

        @Override
        public void addTo(SlotUsage usage) {
            String first = path.get(0).property();
            if (first != null) {
                usage.addProperty(slot, first);
            }
            for (Attribute step : path) {
                if (step.link() instanceof Link.Rest) {
                    usage.addContent(slot);
                } else if (step.property() == null) {
                    usage.addKey(slot);
                }
            }
        }
    }

    /** The list of every reference that an entity holds under a dotted name, which may lead through lists. */
    record HeldReferences(int slot, String property) implements Access {
        @Override
        public Object eval(Object[] row, ExecutionState state) {
            state.work().noteQueriedAnything();
            return PropertyPaths.valuesAt(row[slot], property);
        }

        @Override
        public void addTo(SlotUsage usage) {
            for (int end = property.length(); end > 0; end = property.lastIndexOf('.', end - 1)) {
                usage.addProperty(slot, property.substring(0, end));
            }
        }
    }
}
