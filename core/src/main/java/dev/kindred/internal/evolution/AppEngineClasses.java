package dev.kindred.internal.evolution;

import dev.kindred.datastore.Entity;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.DiscriminatorValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells an entity's class from the discriminator that JDO, the JPA plugin or Objectify gave it. */
final class AppEngineClasses {
    private static final List<String> USUAL_DISCRIMINATORS = List.of("DISCRIMINATOR", "DTYPE", "^d");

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
        String value = String.valueOf(entity.get(property, Object.class));
        // Ported classes often lie in another package.
        String simpleName = value.substring(Math.max(value.lastIndexOf('.'), value.lastIndexOf('$')) + 1);
        return kind.classes().stream()
                .filter(type -> value.equals(statedValue(type))
                        || value.equals(type.javaType().getName()))
                .findFirst()
                .or(() -> kind.classes().stream()
                        .filter(type -> type.names().contains(simpleName))
                        .findFirst())
                .orElseThrow(() -> new IllegalArgumentException(
                        "its '%s' is %s, which is none of %s. Add its class to the unit, or give that @DiscriminatorValue(\"%s\")."
                                .formatted(property, value, kind.classes(), value)));
    }

    private static @Nullable String statedValue(ClassModel type) {
        DiscriminatorValue stated = type.javaType().getAnnotation(DiscriminatorValue.class);
        return stated == null ? null : stated.value();
    }
}
