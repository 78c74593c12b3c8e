package dev.kindred.internal.evolution;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.DiscriminatorValue;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells the class of an entity or an embedded value from the discriminator that JDO, the JPA plugin or Objectify gave it. */
final class AppEngineClasses {
    /** Objectify's discriminator, in entities and embedded values alike. */
    static final String CLASS = "^d";

    static final List<String> USUAL_DISCRIMINATORS = List.of("DISCRIMINATOR", "DTYPE", CLASS);

    /** Objectify lists an entity's superclasses here, for queries. */
    static final String SUPERCLASSES = "^i";

    private AppEngineClasses() {}

    /** The property that names an entity's class the old way, or null. */
    static @Nullable String discriminatorOf(Entity entity, ClassModel base) {
        DiscriminatorColumn column = base.kind().root().javaType().getAnnotation(DiscriminatorColumn.class);
        if (column != null && entity.get(column.name()) != null) {
            return column.name();
        }
        return USUAL_DISCRIMINATORS.stream()
                .filter(name -> entity.get(name) != null
                        && base.attributes().stream().noneMatch(attribute -> name.equals(attribute.property())))
                .findFirst()
                .orElse(null);
    }

    /** @param base the class of the entities in this one's kind that name none */
    static ClassModel classOf(Entity entity, ClassModel base) {
        KindModel kind = base.kind();
        String property = discriminatorOf(entity, base);
        if (entity.has(KindModel.CLASS_PROPERTY) || property == null) {
            return entity.has(KindModel.CLASS_PROPERTY) && kind.knows(entity) ? kind.classOf(entity) : base;
        }
        return named(
                String.valueOf(entity.get(property, Object.class)),
                "'" + property + "'",
                kind.classes(),
                ClassModel::javaType,
                ClassModel::names);
    }

    /** Replaces the discriminator in an embedded value, if it has one. */
    static void convert(EmbeddedEntity value, ValueModel.Embedded model, EmbeddedEntity.Builder converted) {
        if (value.get(CLASS) instanceof String name) {
            Class<?> type = named(
                    name,
                    "embedded " + model.javaType().getSimpleName(),
                    model.classes(),
                    each -> each,
                    each -> List.of(each.getSimpleName()));
            converted.remove(CLASS).remove(SUPERCLASSES);
            if (model.classes().size() > 1) {
                Attribute own = Attribute.last(model.attributes());
                converted.set(
                        own.storedName(),
                        ((ValueModel.Basic) own.value()).codec().toStored().apply(type),
                        own.is(Attribute.Trait.INDEXED));
            }
        }
    }

    private static <T> T named(
            String value,
            String what,
            Collection<T> classes,
            Function<T, Class<?>> javaType,
            Function<T, Collection<String>> names) {
        // Ported classes often lie in another package.
        String simpleName = value.substring(Math.max(value.lastIndexOf('.'), value.lastIndexOf('$')) + 1);
        return classes.stream()
                .filter(type -> value.equals(statedValue(javaType.apply(type)))
                        || value.equals(javaType.apply(type).getName()))
                .findFirst()
                .or(() -> classes.stream()
                        .filter(type -> names.apply(type).contains(simpleName))
                        .findFirst())
                .orElseThrow(() -> new IllegalArgumentException(
                        "its %s is %s, which is none of %s. Add its class to the unit, or give that @DiscriminatorValue(\"%s\")."
                                .formatted(
                                        what,
                                        value,
                                        classes.stream()
                                                .map(javaType)
                                                .map(Class::getSimpleName)
                                                .toList(),
                                        value)));
    }

    private static @Nullable String statedValue(Class<?> type) {
        DiscriminatorValue stated = type.getAnnotation(DiscriminatorValue.class);
        return stated == null ? null : stated.value();
    }
}
