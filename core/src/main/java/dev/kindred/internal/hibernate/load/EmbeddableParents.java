package dev.kindred.internal.hibernate.load;

import dev.kindred.internal.hibernate.mapping.Embeddables;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.property.access.spi.PropertyAccess;
import org.jspecify.annotations.Nullable;

/** Sets the fields that Hibernate's {@code @Parent} marks. At any depth, the parent is the entity. */
final class EmbeddableParents {
    private EmbeddableParents() {}

    static void inject(Mapping mapping, @Nullable ValueModel model, @Nullable Object value, @Nullable Object entity) {
        if (value == null || entity == null || !(model instanceof ValueModel.Embedded embedded) || embedded.any()) {
            return;
        }
        EmbeddableMappingType type = mapping.of(embedded);
        PropertyAccess parent = type.getEmbeddedValueMapping().getParentInjectionAttributePropertyAccess();
        if (parent != null) {
            parent.getSetter().set(value, entity);
        }
        for (int i = 0; i < embedded.attributes().size(); i++) {
            Attribute part = embedded.attributes().get(i);
            if (part.plural() == null && part.value() instanceof ValueModel.Embedded) {
                inject(mapping, part.value(), Embeddables.part(type, value, i), entity);
            }
        }
    }
}
