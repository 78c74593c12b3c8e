package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.hibernate.mapping.Embeddables;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.metamodel.model.domain.EmbeddableDomainType;
import org.hibernate.query.SemanticException;
import org.hibernate.query.sqm.StrictJpaComplianceViolation;
import org.hibernate.query.sqm.tree.domain.SqmFkExpression;
import org.hibernate.query.sqm.tree.domain.SqmFunctionPath;
import org.hibernate.query.sqm.tree.domain.SqmIndexedCollectionAccessPath;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.domain.SqmTreatedPath;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.jspecify.annotations.Nullable;

/**
 * Follows paths such as {@code comment.post.author.name}, one step at a time, each to a {@link PathTarget}.
 *
 * <p>A relation stays a stored reference until a step needs more of its target than the id. Only then is it joined, and
 * once for the whole query block, as SQL would. TREAT adds a guard, under which entities of other classes give null.
 */
final class Paths {
    private Paths() {}

    static PathTarget resolve(SqmPath<?> path, Scope scope) {
        if (path instanceof SqmTreatedPath<?, ?> treated) {
            PathTarget.InRow root = scope.ownRoot(treated.getWrappedPath());
            if (root == null) {
                return treat(resolve(treated.getWrappedPath(), scope), treated, scope);
            }
            PathTarget.InRow narrowed = narrow(root, scope.compilation.model(treated.getTreatTarget()));
            scope.treatedRoots
                    .computeIfAbsent((SqmFrom<?, ?>) treated.getWrappedPath(), unused -> new ArrayList<>())
                    .add(narrowed.guard());
            return narrowed;
        }
        if (path instanceof SqmFrom<?, ?> variable) {
            PathTarget place = scope.find(variable.isCorrelated() ? variable.getCorrelationParent() : variable);
            if (place == null && variable.isCorrelated()) {
                return resolve(variable.getCorrelationParent(), scope);
            }
            if (place == null) {
                throw new SemanticException(variable.getNavigablePath()
                        + " is not in the FROM clause of this query, or comes after its use.");
            }
            return place;
        }
        SqmPath<?> start = path.getLhs();
        if (start == null || path instanceof SqmFunctionPath) {
            throw Unsupported.node(path);
        }
        PathTarget from = resolve(start, scope);
        if (path instanceof SqmIndexedCollectionAccessPath) {
            return from;
        }
        if (path instanceof SqmFkExpression) {
            return ForeignKeys.of(start, from, scope);
        }
        PathTarget holder = ForeignKeys.mustBeJoined(start, from, scope) ? entity(from, scope) : from;
        return step(holder, path.getReferencedPathSource().getPathName(), scope);
    }

    private static PathTarget treat(PathTarget place, SqmTreatedPath<?, ?> treated, Scope scope) {
        if (treated.getTreatTarget() instanceof EmbeddableDomainType) {
            PathTarget.Value value = embeddable(place);
            Expr guard = isOfType(place, treated, scope);
            scope.treatedEmbeddables.add(guard);
            return new PathTarget.Value(new Expr.Guarded(guard, value.expr()), value.model(), value.holder());
        }
        ClassModel type = scope.compilation.model(treated.getTreatTarget());
        PathTarget.InRow narrowed = narrow(entity(place, scope), type);

        return place instanceof PathTarget.Member member
                ? new PathTarget.Member(narrowed, member.key(), member.position())
                : narrowed;
    }

    private static PathTarget.Value embeddable(PathTarget place) {
        return (PathTarget.Value) (place instanceof PathTarget.Member member ? member.element() : place);
    }

    /** Whether the entity or embeddable at a place is of the class that it is treated as. */
    static Expr isOfType(PathTarget place, SqmTreatedPath<?, ?> treated, Scope scope) {
        if (!(treated.getTreatTarget() instanceof EmbeddableDomainType<?> type)) {
            return narrow(entity(place, scope), scope.compilation.model(treated.getTreatTarget()))
                    .guard();
        }
        ValueModel.Embedded model = (ValueModel.Embedded) embeddable(place).model();
        EmbeddableMappingType mapped = scope.compilation.unit.mapping().of(model);
        return !mapped.isPolymorphic()
                ? Constant.TRUE
                : BooleanExpr.in(
                        field(embeddable(place).expr(), Attribute.last(model.attributes())),
                        Embeddables.valuesOf(mapped, model, type.getJavaType()).stream()
                                .<Expr>map(Constant::new)
                                .toList());
    }

    static PathTarget.InRow narrow(PathTarget.InRow entity, ClassModel type) {
        if (entity.type().isA(type)) {
            return entity;
        }
        return new PathTarget.InRow(entity.slot(), type, isAnyOf(entity, List.of(type)));
    }

    private static Expr isAnyOf(PathTarget.InRow entity, List<ClassModel> types) {
        KindModel kind = entity.type().kind();
        List<Expr> names = kind.classes().stream()
                .filter(member -> types.stream().anyMatch(member::isA))
                .<Expr>map(member -> new Constant(member.name()))
                .toList();
        return BooleanExpr.in(new Access.ClassName(entity.slot(), kind), names);
    }

    static PathTarget step(PathTarget from, String name, Scope scope) {
        CollectionPart.Nature part = CollectionPart.Nature.fromNameExact(name);
        if (part != null && name.startsWith("{") && (from instanceof PathTarget.Member || isCollection(from))) {
            PathTarget.Member member = member(from, scope);
            PathTarget place = part == CollectionPart.Nature.INDEX ? member.key() : member.element();
            if (place == null) {
                throw Unsupported.construct("index() of a collection without positions");
            }
            return place;
        }
        PathTarget place = from instanceof PathTarget.Member member ? member.element() : from;
        if (place instanceof PathTarget.Named named && named.parts().containsKey(name)) {
            return requireNonNull(named.parts().get(name));
        }
        if (place instanceof PathTarget.Value value && value.model() instanceof ValueModel.Embedded embedded) {
            Attribute attribute = embedded.attribute(name);
            if (attribute == null) {
                throw unmapped(embedded.javaType().getSimpleName(), name);
            }
            if (attribute.link() instanceof Link.Computed) {
                PathTarget.InRow holder = value.holder();
                if (holder == null) {
                    throw Unsupported.construct("the formula " + name + " of this value");
                }
                return attribute(attribute, holder.guarded(read(holder, attribute, scope)), holder);
            }
            return attribute(attribute, field(value.expr(), attribute), value.holder());
        }
        if (name.equals(EntityIdentifierMapping.ID_ROLE_NAME) && hasIdClass(target(place), scope)) {
            return idParts(place, scope);
        }
        if (name.equals(EntityIdentifierMapping.ID_ROLE_NAME) || isId(target(place), name)) {
            return id(place, scope);
        }
        ClassModel type = target(place);
        boolean isPartOfId = place instanceof PathTarget.Value
                && type != null
                && type.idAttributes().stream().anyMatch(id -> id.name().equals(name));
        PathTarget.InRow entity = isPartOfId ? optionalEntity(place, scope) : entity(place, scope);
        if (name.equals(EntityDiscriminatorMapping.DISCRIMINATOR_ROLE_NAME)) {
            KindModel kind = entity.type().kind();
            return new PathTarget.Value(
                    entity.guarded(new Access.ClassName(entity.slot(), kind)), Types.classOf(kind), entity);
        }
        PathTarget found = attribute(entity, name, scope);
        if (entity.type().attribute(name) == null
                && found instanceof PathTarget.Value value
                && value.model() instanceof ValueModel.Basic
                && scope.compilation
                        .factory
                        .getSessionFactoryOptions()
                        .getJpaCompliance()
                        .isJpaQueryComplianceEnabled()) {
            throw new StrictJpaComplianceViolation(StrictJpaComplianceViolation.Type.IMPLICIT_TREAT);
        }
        return found;
    }

    static boolean isId(@Nullable ClassModel type, String name) {
        return type != null
                && type.idAttributes().size() == 1
                && type.idAttributes().get(0).name().equals(name);
    }

    private static PathTarget attribute(PathTarget.InRow entity, String name, Scope scope) {
        Attribute attribute = entity.type().attribute(name);
        return attribute == null
                ? ofSubclasses(entity, name, scope)
                : attribute(attribute, entity.guarded(read(entity, attribute, scope)), entity);
    }

    /** HQL may name an attribute of subclasses without TREAT. It then means that of each subclass that has one. */
    private static PathTarget ofSubclasses(PathTarget.InRow entity, String name, Scope scope) {
        List<ClassModel> types = entity.type().kind().classes().stream()
                .filter(type -> type.isA(entity.type()) && type.attribute(name) != null)
                .toList();
        if (types.isEmpty()) {
            throw unmapped(entity.type().name(), name);
        }
        Attribute first = requireNonNull(types.get(0).attribute(name));
        PathTarget.InRow holder = new PathTarget.InRow(entity.slot(), types.get(0), isAnyOf(entity, types));
        boolean storedAlike = !entity.type().kind().ambiguousProperties().contains(first.storedName())
                && types.stream()
                        .allMatch(type ->
                                requireNonNull(type.attribute(name)).link().equals(first.link()));
        Expr stored = storedAlike
                ? holder.guarded(read(holder, first, scope))
                : new Expr.Coalesce(types.stream()
                        .map(type ->
                                narrow(entity, type).guarded(read(entity, requireNonNull(type.attribute(name)), scope)))
                        .toList());
        return attribute(first, stored, holder);
    }

    private static SemanticException unmapped(String type, String name) {
        return Unsupported.construct("the path " + type + "." + name);
    }

    static Expr read(PathTarget.InRow entity, Attribute attribute, Scope scope) {
        if (attribute.hasFormula()) {
            return scope.compilation.sql().formula(attribute).at(FragmentRow.of(entity.slot()));
        }
        ClassModel target = attribute.target();
        return attribute.link() instanceof Link.Parent && target != null
                ? new Access.OwnerAccess(entity.slot(), target.kind())
                : new Access.PropertyAccess(entity.slot(), entity.type().kind(), List.of(attribute));
    }

    private static PathTarget attribute(Attribute attribute, Expr stored, PathTarget.@Nullable InRow holder) {
        if (attribute.value().any()) {
            throw Unsupported.construct("the @Any relation " + attribute);
        }
        if (attribute.value() instanceof ValueModel.Embedded time && Temporal.class.isAssignableFrom(time.javaType())) {
            throw Unsupported.construct("the time " + attribute + ", whose zone has a column of its own");
        }
        boolean needsJoin = attribute.plural() != null
                || attribute.isKeptByTargets()
                || attribute.is(Attribute.Trait.IGNORES_MISSING_TARGET);
        return needsJoin
                ? new PathTarget.Association(attribute, stored, holder)
                : new PathTarget.Value(stored, attribute.value(), holder);
    }

    static Expr field(Expr embedded, Attribute attribute) {
        if (embedded instanceof Expr.Guarded guarded) {
            return new Expr.Guarded(guarded.guard(), field(guarded.value(), attribute));
        }
        if (embedded instanceof Access.PropertyAccess property) {

            return new Access.PropertyAccess(
                    property.slot(), property.kind(), PropertyPaths.plus(property.path(), attribute));
        }
        return new Expr.Field(embedded, attribute);
    }

    /** An id needs no inner join: without a target it is null, as a foreign key is. */
    static PathTarget id(PathTarget from, Scope scope) {
        ClassModel type = target(from);
        if (type == null) {
            throw Unsupported.construct("the id of something that is not an entity");
        }
        Attribute first = type.idAttributes().get(0);
        if (type.idAttributes().size() == 1
                && first.value() instanceof ValueModel.Basic
                && type.kind().collatedId().isEmpty()) {
            PathTarget holder = from instanceof PathTarget.Association ? entity(from, scope) : from;
            return new PathTarget.Value(
                    new Expr.Id(term(holder, Object.class, scope).expr(), type.kind()), first.value(), null);
        }
        PathTarget.Named id = idParts(from, scope);
        return id.parts().size() == 1 ? id.parts().values().iterator().next() : id;
    }

    private static PathTarget.Named idParts(PathTarget from, Scope scope) {
        PathTarget.InRow entity = from instanceof PathTarget.Value ? optionalEntity(from, scope) : entity(from, scope);
        Map<String, PathTarget> parts = new LinkedHashMap<>();
        entity.type().idAttributes().forEach(part -> parts.put(part.name(), attribute(entity, part.name(), scope)));
        return new PathTarget.Named(parts, entity);
    }

    private static boolean hasIdClass(@Nullable ClassModel type, Scope scope) {
        return type != null
                && scope.compilation.unit.persister(type).getIdentifierMapping()
                        instanceof NonAggregatedIdentifierMapping id
                && id.hasContainingClass();
    }

    static @Nullable ClassModel target(PathTarget place) {
        if (place instanceof PathTarget.Member member) {
            return target(member.element());
        }
        if (place instanceof PathTarget.Value value && value.model() instanceof ValueModel.Reference reference) {
            return reference.target();
        }
        return place instanceof PathTarget.InRow entity
                ? entity.type()
                : place instanceof PathTarget.Association unjoined
                        ? unjoined.attribute().target()
                        : null;
    }

    static boolean isCollection(PathTarget place) {
        return place instanceof PathTarget.Association unjoined
                && unjoined.attribute().plural() != null;
    }

    static PathTarget.Member member(PathTarget place, Scope scope) {
        return (PathTarget.Member)
                (place instanceof PathTarget.Member
                        ? place
                        : scope.implicitJoin(place, () -> Joins.join(place, scope)));
    }

    /** The entity in the row, after an inner join if need be. */
    static PathTarget.InRow entity(PathTarget place, Scope scope) {
        if (target(place) == null) {
            throw Unsupported.construct("treating a value as an entity");
        }
        if (place instanceof PathTarget.Member member) {
            return entity(member.element(), scope);
        }
        // A map's key is missing only where a left join found no entry, and that row stays.
        if (place instanceof PathTarget.Value value && value.expr() instanceof Access.Slot) {
            return optionalEntity(place, scope);
        }
        return place instanceof PathTarget.InRow entity
                ? entity
                : entity(scope.implicitJoin(place, () -> Joins.join(place, scope)), scope);
    }

    static PathTarget.InRow optionalEntity(PathTarget place, Scope scope) {
        return (PathTarget.InRow) scope.implicitJoin(
                List.of(place), () -> scope.leftJoin(true, () -> Joins.join(place, scope)));
    }

    /** The value at a place. */
    static TypedExpr term(PathTarget place, Class<?> javaType, Scope scope) {
        if (place instanceof PathTarget.Value value) {
            if (hasFormula(value.model())) {
                throw Unsupported.construct("an embeddable that has a formula, as a whole");
            }
            return new TypedExpr(value.expr(), value.model(), javaType);
        }
        if (place instanceof PathTarget.InRow entity) {
            return new TypedExpr(entity.reference(), new ValueModel.Reference(entity.type(), false), javaType);
        }
        if (place instanceof PathTarget.Named named) {
            PathTarget.InRow entity = named.identified();
            if (entity == null) {
                throw Unsupported.construct("using a subquery's row as a whole");
            }
            return new TypedExpr(entity.reference(), scope.compilation.types.idClassOf(entity.type()), javaType);
        }
        boolean isMember = place instanceof PathTarget.Member || isCollection(place);
        return term(isMember ? member(place, scope).element() : optionalEntity(place, scope), javaType, scope);
    }

    private static boolean hasFormula(ValueModel model) {
        return model instanceof ValueModel.Embedded embedded
                && embedded.attributes().stream()
                        .anyMatch(part -> part.link() instanceof Link.Computed || hasFormula(part.value()));
    }
}
