package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.rules.MappedAttribute;
import dev.kindred.internal.rules.MappedAttribute.AttributeForm;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.OneToMany;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.RootClass;
import org.hibernate.mapping.Stateful;
import org.hibernate.mapping.ToOne;
import org.hibernate.mapping.Value;
import org.hibernate.models.spi.MemberDetails;
import org.jspecify.annotations.Nullable;

/** Describes Hibernate's boot model to the rules that the annotation processor shares. */
final class BootRules {

    private BootRules() {}

    /** Whether Hibernate would add to the class's SQL, which a package's annotation or a custom binder may also ask for. */
    static boolean hasOwnSql(PersistentClass entity) {
        return Stream.of(entity.getCustomSQLInsert(), entity.getCustomSQLUpdate())
                        .anyMatch(Objects::nonNull)
                || entity.isCustomDeleteCallable()
                || (entity instanceof RootClass root && keepsOldRows(root) && root.getSoftDeleteColumn() == null);
    }

    static boolean hasOwnSql(org.hibernate.mapping.Collection collection) {
        return !collection.isOneToMany() && keepsOldRows(collection) && collection.getSoftDeleteColumn() == null;
    }

    /** Soft deletion, auditing and temporal tables are Hibernate's own sorts of state management. */
    private static boolean keepsOldRows(Stateful model) {
        return model.getStateManagementType() != null
                && model.getStateManagementType().getName().startsWith("org.hibernate.");
    }

    static String ownSql(String where) {
        return where
                + " gets auditing, history, a stored procedure or SQL to insert or update it, which Kindred does not support. Remove that from its class, its package or its custom annotation.";
    }

    /** The value itself, or a collection's element. */
    static Value held(Property property) {
        return property.getValue() instanceof org.hibernate.mapping.Collection collection
                ? collection.getElement()
                : property.getValue();
    }

    /** Hibernate's name for the entity that an attribute leads to, if it leads to one. */
    static @Nullable String target(Property property) {
        Value held = held(property);
        return held instanceof ToOne one
                ? one.getReferencedEntityName()
                : held instanceof OneToMany many ? many.getReferencedEntityName() : null;
    }

    static MappedAttribute describe(
            String entity, String path, Property property, boolean inId, Annotations annotations) {
        Value value = property.getValue();
        AttributeForm form = value instanceof org.hibernate.mapping.Collection
                ? target(property) == null ? AttributeForm.ELEMENTS : AttributeForm.TO_MANY
                : value instanceof ToOne
                        ? AttributeForm.TO_ONE
                        : value instanceof Component ? AttributeForm.EMBEDDED : AttributeForm.BASIC;
        Class<?> type = value instanceof BasicValue basic ? typeOf(basic, inId, annotations) : null;
        return new MappedAttribute(
                entity,
                path,
                form,
                type == null ? "" : Objects.requireNonNullElse(type.getCanonicalName(), type.getName()),
                type == null || !type.isEnum()
                        ? null
                        : Stream.of(type.getEnumConstants())
                                .map(constant -> ((Enum<?>) constant).name())
                                .toList(),
                inId,
                annotations.annotated());
    }

    /** An id's class is often a type argument, which only Hibernate resolves; it may also narrow a declared Date. */
    private static Class<?> typeOf(BasicValue value, boolean inId, Annotations annotations) {
        return !inId
                        && !annotations.targets().isEmpty()
                        && annotations.targets().get(0) instanceof MemberDetails member
                ? member.getType().determineRawClass().toJavaClass()
                : value.getType().getReturnedClass();
    }

    /** Whether Envers has added the entity, for its revisions or for a class's old rows. */
    static boolean isOfEnvers(PersistentClass entity) {
        return entity.getEntityName().startsWith("org.hibernate.envers.")
                || (entity.getIdentifierProperty() != null
                        && entity.getIdentifierProperty().getName().equals("originalId"));
    }
}
