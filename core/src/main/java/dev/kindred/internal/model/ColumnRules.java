package dev.kindred.internal.model;

import dev.kindred.datastore.Entity;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a database would do to a value on its way into a column. All of it concerns stored forms that are being written;
 * what is stored already is read as it is.
 *
 * @param fit rounds a value, or throws for one that the column cannot hold
 * @param onInsert gives the value for an insert that omits the column
 * @param onUpdate gives the value for an update that changes the entity and omits the column
 */
public record ColumnRules(
        @Nullable UnaryOperator<Object> fit,
        @Nullable Supplier<Object> onInsert,
        @Nullable Supplier<Object> onUpdate) {
    public static final ColumnRules NONE = new ColumnRules(null, null, null);

    public static ColumnRules of(@Nullable ValueModel model) {
        return model instanceof ValueModel.Basic basic ? basic.rules() : NONE;
    }

    /** The value as the column takes it. One that it holds already is left alone, since it may be older than the rule. */
    public @Nullable Object fit(@Nullable Object value, @Nullable Object held) {
        return fit == null || value == null || value.equals(held) ? value : fit.apply(value);
    }

    /** A value for the end of a path through embeddables, as its column takes it. */
    public static @Nullable Object fit(List<Attribute> path, @Nullable Object value, Entity stored) {
        return of(Attribute.last(path).value()).fit(value, PropertyPaths.held(stored, path));
    }

    /** Throws if a part of a new entity's id does not fit its column. */
    public static void checkId(ClassModel type, Entity entity) {
        Attribute first = type.idAttributes().get(0);
        if (first.link() instanceof Link.ById && of(first.value()).fit != null) {
            of(first.value()).fit(first.read(type.kind(), entity, entity), null);
        }
        for (ClassModel.Mirror mirror : type.mirrors()) {
            ColumnRules rules = of(Attribute.last(mirror.path()).value());
            if (rules.fit != null && type.idAttributes().contains(mirror.path().get(0))) {
                rules.fit(mirror.value().apply(entity), null);
            }
        }
    }

    /** Sets the columns that have {@code ON UPDATE}, if the entity has changed and the update omits them. */
    public static Entity afterUpdate(ClassModel type, Entity before, Entity after, Predicate<List<Attribute>> omitted) {
        Entity stamped = after;
        for (List<Attribute> path : type.setOnUpdate()) {
            Supplier<Object> value = of(Attribute.last(path).value()).onUpdate;
            if (value != null && omitted.test(path) && !after.properties().equals(before.properties())) {
                stamped = PropertyPaths.with(stamped, path, value.get());
            }
        }
        return stamped;
    }
}
