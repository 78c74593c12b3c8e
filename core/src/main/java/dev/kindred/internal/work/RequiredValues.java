package dev.kindred.internal.work;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the attributes that are mapped as not nullable. */
public final class RequiredValues {
    private RequiredValues() {}

    /** Throws a {@link MissingValueException} for the first that is null in the entity, or in a part of it. */
    public static void check(
            ClassModel type,
            Entity entity,
            @Nullable PropertyContainer container,
            List<Attribute> attributes,
            String prefix) {
        for (Attribute attribute : attributes) {
            boolean required = attribute.is(Attribute.Trait.REQUIRED);
            if (attribute.plural() == null && (required || attribute.value() instanceof ValueModel.Embedded)) {
                Object value = attribute.read(type.kind(), entity, container);
                if (attribute.value() instanceof ValueModel.Embedded embedded) {
                    PropertyContainer inner = value instanceof PropertyContainer found ? found : null;
                    check(type, entity, inner, embedded.attributes(), prefix + attribute + ".");
                } else if (value == null) {
                    throw new MissingValueException(type, prefix + attribute, entity.key());
                }
            }
        }
    }
}
