package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ValueModel;
import org.hibernate.Hibernate;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.sqm.tree.domain.SqmEmbeddedValuedSimplePath;
import org.hibernate.query.sqm.tree.domain.SqmEntityValuedSimplePath;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.expression.SqmExpression;
import org.hibernate.query.sqm.tree.from.SqmAttributeJoin;
import org.jspecify.annotations.Nullable;

/** The few places where a query can tell a reference's column from its target's id. */
final class ForeignKeys {
    private ForeignKeys() {}

    /** {@code fk(path)}, which holds even if the target is gone. */
    static PathTarget of(SqmPath<?> path, PathTarget place, Scope scope) {
        PathTarget reference = path instanceof SqmAttributeJoin<?, ?> join
                ? Paths.step(
                        Paths.resolve(requireNonNull(join.getLhs()), scope),
                        join.getAttribute().getName(),
                        scope)
                : place;
        if (reference instanceof PathTarget.Association unjoined
                && !unjoined.attribute().isKeptByTargets()) {
            return Paths.id(
                    new PathTarget.Value(unjoined.stored(), unjoined.attribute().value(), unjoined.holder()), scope);
        }
        return Paths.id(reference instanceof PathTarget.Value ? reference : place, scope);
    }

    /** Whether the target may be gone by {@code @NotFound}, or hidden, so that even its id has to be looked up. */
    static boolean mustBeJoined(SqmPath<?> path, PathTarget place, Scope scope) {
        return place instanceof PathTarget.Value value
                && value.model() instanceof ValueModel.Reference reference
                && (isRestricted(path, value, scope)
                        || (reference.mayDangle() && SqmInternals.hasNotFoundAction(mapping(path, value, scope))));
    }

    /** Wherever a query names a relation to a restricted class, Hibernate makes an inner join, even for IS NULL. */
    static PathTarget joinedIfRestricted(SqmPath<?> path, PathTarget place, Scope scope) {
        return path instanceof SqmEntityValuedSimplePath
                        && place instanceof PathTarget.Value value
                        && isRestricted(path, value, scope)
                ? Paths.entity(place, scope)
                : place;
    }

    /** Hibernate goes by the column all the same where it has mapped the relation before its target, as it does a class's own. */
    private static boolean isRestricted(SqmPath<?> path, PathTarget.Value value, Scope scope) {
        return value.model() instanceof ValueModel.Reference reference
                && !scope.compilation.sql().of(reference.target()).always().isEmpty()
                && !(mapping(path, value, scope) instanceof EntityAssociationMapping relation
                        && relation.isFkOptimizationAllowed());
    }

    /** For a reference by {@code referencedColumnName}, that attribute of its target, typed so that it is compared with
     * the same attribute of an instance, which need not have an id. Null for any other expression.
     */
    static @Nullable TypedExpr uniqueKey(SqmExpression<?> node, Scope scope) {
        if (!(node instanceof SqmEntityValuedSimplePath<?> path
                && Paths.resolve(path, scope) instanceof PathTarget.Value reference
                && reference.model() instanceof ValueModel.Reference relation)) {
            return null;
        }
        String name = SqmInternals.referencedProperty(mapping(path, reference, scope));
        Attribute key = name == null ? null : relation.target().attribute(name);
        if (key == null || !(key.value() instanceof ValueModel.Basic basic)) {
            return null;
        }
        EntityPersister target = scope.compilation.unit.persister(relation.target());
        BasicCodec ofInstance = new BasicCodec(
                basic.codec().storedType(),
                instance -> instance == null
                        ? null
                        : basic.codec().toStored().apply(target.getPropertyValue(loaded(instance), key.name())),
                basic.codec().toDomain());
        return new TypedExpr(
                Paths.read(Paths.optionalEntity(reference, scope), key, scope),
                new ValueModel.Basic(ofInstance, null),
                relation.target().javaType());
    }

    private static @Nullable AttributeMapping mapping(SqmPath<?> path, PathTarget.Value reference, Scope scope) {
        PathTarget.InRow holder = reference.holder();
        return holder == null || path.getLhs() instanceof SqmEmbeddedValuedSimplePath
                ? null
                : scope.compilation
                        .unit
                        .persister(holder.type())
                        .findAttributeMapping(path.getReferencedPathSource().getPathName());
    }

    /** An enhanced class has no proxy to take off, and loads only when it is asked to. */
    private static Object loaded(Object instance) {
        Hibernate.initialize(instance);
        return Hibernate.unproxy(instance);
    }
}
