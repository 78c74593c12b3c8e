package dev.kindred.internal.plan;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.function.Casts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An expression as the datastore's filters and sorts see it.
 *
 * @param property a dotted name, or {@link Query#KEY}
 * @param type the class of the expression's values
 * @param idOf if the expression is an id while the property holds references, their kind
 */
record Column(String property, Class<?> type, @Nullable KindModel idOf, Set<ColumnTrait> traits) {
    enum ColumnTrait {
        INDEXED,
        NEVER_NULL,
        /** The property holds a list, and the expression is one of its elements. */
        ELEMENT,
        /** The expression may be null though the property is not. */
        GUARDED,
        /** The property ignores more of case and accents than the expression does. */
        COARSE,
        /** The property is seen in another collation than its own, so only an index that is made for that serves it. */
        RECOLLATED
    }

    /** Finds the columns of the entities in one slot. */
    record Finder(int slot, Map<Integer, Source.ElementSource> lists) {
        @Nullable
        Column find(Expr expression) {
            if (expression instanceof Expr.Folded folded) {
                return collated(folded.value(), folded.folding().collation());
            }
            Column column = changesCase(expression) ? collated(expression, Collation.IGNORE_CASE) : stored(expression);
            return column == null || column.collation() == Collation.BINARY ? column : column.with(ColumnTrait.COARSE);
        }

        private static boolean changesCase(Expr expression) {
            return expression instanceof Expr.Call call
                    && Set.of("lower", "upper").contains(call.function().name());
        }

        /** Folded text is the same whatever was done to its case before. */
        private @Nullable Column collated(Expr text, Collation wanted) {
            if (changesCase(text)) {
                return collated(text.operands().get(0), wanted);
            }
            Column own = stored(text);
            if (own == null || own.type != String.class || own.idOf != null) {
                return null;
            }
            if (own.collation().covers(wanted)) {
                return wanted == own.collation() ? own : own.with(ColumnTrait.COARSE);
            }
            return new Column(wanted.column(own.property), own.type, null, own.traits).with(ColumnTrait.RECOLLATED);
        }

        /** The property in its own collation. */
        @Nullable
        Column stored(Expr expression) {
            if (expression instanceof Expr.Guarded guarded) {
                Column column = stored(guarded.value());
                return column == null ? null : column.with(ColumnTrait.GUARDED);
            }
            if (expression instanceof Expr.Id id) {
                return id(id);
            }
            if (expression instanceof Access.ReferenceAccess reference && reference.slot() == slot) {
                KindModel kind = reference.kind();
                if (!kind.isLocated()) {
                    return new Column(
                            Query.KEY, Key.class, null, EnumSet.of(ColumnTrait.INDEXED, ColumnTrait.NEVER_NULL));
                }
                Attribute id = kind.root().idAttributes().get(0);
                Column byId = new Column(Query.ID, Key.class, null, EnumSet.of(ColumnTrait.NEVER_NULL));
                return !(id.link() instanceof Link.ById)
                        ? null
                        : id.is(Attribute.Trait.INDEXED) ? byId.with(ColumnTrait.INDEXED) : byId;
            }
            if (expression instanceof Access.PropertyAccess property && property.slot() == slot) {
                return Attribute.last(property.path()).plural() == null ? of(property.kind(), property.path()) : null;
            }
            return element(expression, List.of());
        }

        private @Nullable Column id(Expr.Id id) {
            KindModel kind = id.kind();
            Column reference = find(id.reference());
            if (reference != null) {
                return new Column(reference.property, kind.ids().parts().get(0).storedType(), kind, reference.traits);
            }
            Column property = id.reference().equals(new Access.ReferenceAccess(slot, kind))
                    ? of(kind, kind.root().idAttributes())
                    : null;
            return property == null ? null : property.with(ColumnTrait.NEVER_NULL);
        }

        private @Nullable Column element(Expr expression, List<Attribute> fields) {
            if (expression instanceof Expr.Field field) {
                // An element that was stored before a primitive was added has no index entry for it.
                boolean defaulted =
                        field.attribute().value() instanceof ValueModel.Basic basic && basic.whenMissing() != null;
                List<Attribute> longer = new ArrayList<>(fields);
                longer.add(0, field.attribute());
                return defaulted ? null : element(field.embedded(), longer);
            }
            Source.ElementSource elements =
                    expression instanceof Access.Slot element ? lists.get(element.slot()) : null;
            return elements == null || elements.entries() ? null : elementOf(elements.list(), fields);
        }

        /** The column for some element of a list, or for an attribute of that element. */
        @Nullable
        Column elementOf(Expr list, List<Attribute> fields) {
            if (list instanceof Expr.Folded folded) {
                return elementOf(folded.value(), fields);
            }
            if (list instanceof Access.HeldReferences held && held.slot() == slot) {
                return new Column(
                        held.property(), Key.class, null, EnumSet.of(ColumnTrait.INDEXED, ColumnTrait.ELEMENT));
            }
            if (!(list instanceof Access.PropertyAccess property) || property.slot() != slot) {
                return null;
            }
            List<Attribute> path = new ArrayList<>(property.path());
            path.addAll(fields);
            Column column = of(property.kind(), path, true);
            return column == null ? null : column.with(ColumnTrait.ELEMENT);
        }
    }

    private static @Nullable Column of(KindModel kind, List<Attribute> path) {
        return of(kind, path, false);
    }

    /** @param ofElements whether an array in one column stands for its elements */
    private static @Nullable Column of(KindModel kind, List<Attribute> path, boolean ofElements) {
        String name = Attribute.dottedProperty(path);
        ValueModel value = Attribute.last(path).value();
        Class<?> type = value instanceof ValueModel.Basic basic
                ? (ofElements && basic.codec().element() != null ? basic.codec().element() : basic.codec()).storedType()
                : value instanceof ValueModel.Reference ? Key.class : EmbeddedEntity.class;
        if (name == null
                || kind.ambiguousProperties().contains(name)
                || type.isAssignableFrom(EmbeddedEntity.class)
                || type.isAssignableFrom(List.class)) {
            return null;
        }
        Set<ColumnTrait> traits = EnumSet.noneOf(ColumnTrait.class);
        if (path.stream().allMatch(step -> step.is(Attribute.Trait.INDEXED))) {
            traits.add(ColumnTrait.INDEXED);
        }
        if (path.size() == 1 && value instanceof ValueModel.Basic basic && basic.fallback() != null) {
            traits.add(ColumnTrait.NEVER_NULL);
        }
        return new Column(Folding.of(value).collation().column(name), type, null, traits);
    }

    Collation collation() {
        return Collation.ofColumn(property);
    }

    private Column with(ColumnTrait trait) {
        Set<ColumnTrait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new Column(property, type, idOf, more);
    }

    boolean is(ColumnTrait trait) {
        return traits.contains(trait);
    }

    /** Whether an entity passes a filter on the property only if the expression passes it too. */
    boolean isFaithful() {
        return !is(ColumnTrait.ELEMENT) && !is(ColumnTrait.GUARDED) && !is(ColumnTrait.COARSE);
    }

    /** Whether the property sorts as the expression does. */
    boolean isOrdered() {
        return !is(ColumnTrait.COARSE) && takesRanges();
    }

    /** Whether the values that start alike lie together in the property's order. */
    boolean takesRanges() {
        return !is(ColumnTrait.ELEMENT) && (idOf == null || idOf.ids().form() != IdForm.TEXT);
    }

    /** What the property holds when the expression has this value; null if it can hold nothing just like it. */
    @Nullable
    Object stored(Object value) {
        if (is(ColumnTrait.COARSE) && !(value instanceof String text && foldsInEveryCase(text))) {
            return null;
        }
        return idOf == null ? Casts.exactly(type, value) : referenceTo(idOf, value);
    }

    /** This JVM may know the case of letters that are newer than the collations. */
    private boolean foldsInEveryCase(String text) {
        return collation()
                .fold(text.toUpperCase(Locale.ROOT))
                .equals(collation().fold(text.toLowerCase(Locale.ROOT)));
    }

    /** The reference to the entity with a simple id; null if no entity of the kind can have it. */
    static @Nullable Key referenceTo(KindModel kind, Object id) {
        Class<?> type = kind.ids().parts().get(0).storedType();
        Object part = id instanceof String ? Casts.to(type, id) : Casts.exactly(type, id);
        boolean possible = part != null
                && !part.equals(Long.MIN_VALUE)
                && !(part instanceof String name && name.length() > Limits.KEY_BYTES)
                && !(part instanceof Key key && !key.kind().equals(kind.name()));
        return possible ? kind.ids().keyOf(Collections.singletonList(part)) : null;
    }
}
