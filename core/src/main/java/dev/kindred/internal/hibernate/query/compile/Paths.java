package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Condition;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.query.SemanticException;
import org.hibernate.query.sqm.StrictJpaComplianceViolation;
import org.hibernate.query.sqm.tree.domain.SqmFkExpression;
import org.hibernate.query.sqm.tree.domain.SqmFunctionPath;
import org.hibernate.query.sqm.tree.domain.SqmIndexedCollectionAccessPath;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.domain.SqmTreatedPath;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.jspecify.annotations.Nullable;

/** Follows paths such as {@code comment.post.author.name}, joining where they lead into another entity. */
final class Paths {
    private Paths() {}

    static Place resolve(SqmPath<?> path, Scope scope) {
        if (path instanceof SqmTreatedPath<?, ?> treated) {
            Place.InRow root = scope.ownRoot(treated.getWrappedPath());
            if (root == null) {
                return treat(resolve(treated.getWrappedPath(), scope), treated, scope);
            }
            Place.InRow narrowed = narrow(root, scope.compilation.model(treated.getTreatTarget()));
            scope.treatedRoots
                    .computeIfAbsent((SqmFrom<?, ?>) treated.getWrappedPath(), unused -> new ArrayList<>())
                    .add(narrowed.guard());
            return narrowed;
        }
        if (path instanceof SqmFrom<?, ?> variable) {
            Place place = scope.find(variable.isCorrelated() ? variable.getCorrelationParent() : variable);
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
        Place from = resolve(start, scope);
        if (path instanceof SqmIndexedCollectionAccessPath) {
            return from;
        }
        if (path instanceof SqmFkExpression) {
            return ForeignKeys.of(start, from, scope);
        }
        Place holder = ForeignKeys.mustBeJoined(start, from, scope) ? entity(from, scope) : from;
        return step(holder, path.getReferencedPathSource().getPathName(), scope);
    }

    private static Place treat(Place place, SqmTreatedPath<?, ?> treated, Scope scope) {
        ClassModel type = scope.compilation.model(treated.getTreatTarget());
        Place.InRow narrowed = narrow(entity(place, scope), type);

        return place instanceof Place.Member member
                ? new Place.Member(narrowed, member.key(), member.position())
                : narrowed;
    }

    static Place.InRow narrow(Place.InRow entity, ClassModel type) {
        if (entity.type().isA(type)) {
            return entity;
        }
        return new Place.InRow(entity.slot(), type, isAnyOf(entity, List.of(type)));
    }

    private static Expr isAnyOf(Place.InRow entity, List<ClassModel> types) {
        KindModel kind = entity.type().kind();
        List<Expr> names = kind.classes().stream()
                .filter(member -> types.stream().anyMatch(member::isA))
                .<Expr>map(member -> new Constant(member.name()))
                .toList();
        return Condition.in(new Access.ClassName(entity.slot(), kind), names);
    }

    static Place step(Place from, String name, Scope scope) {
        CollectionPart.Nature part = CollectionPart.Nature.fromNameExact(name);
        if (part != null && name.startsWith("{") && (from instanceof Place.Member || isCollection(from))) {
            Place.Member member = member(from, scope);
            Place place = part == CollectionPart.Nature.INDEX ? member.key() : member.element();
            if (place == null) {
                throw Unsupported.construct("index() of a collection without positions", "Give it an @OrderColumn.");
            }
            return place;
        }
        Place place = from instanceof Place.Member member ? member.element() : from;
        if (place instanceof Place.Named named && named.parts().containsKey(name)) {
            return requireNonNull(named.parts().get(name));
        }
        if (place instanceof Place.Value value && value.model() instanceof ValueModel.Embedded embedded) {
            Attribute attribute = embedded.attribute(name);
            if (attribute == null) {
                throw unmapped(embedded.javaType().getSimpleName(), name);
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
        boolean isPartOfId = place instanceof Place.Value
                && type != null
                && type.idAttributes().stream().anyMatch(id -> id.name().equals(name));
        Place.InRow entity = isPartOfId ? optionalEntity(place, scope) : entity(place, scope);
        if (name.equals(EntityDiscriminatorMapping.DISCRIMINATOR_ROLE_NAME)) {
            KindModel kind = entity.type().kind();
            return new Place.Value(
                    entity.guarded(new Access.ClassName(entity.slot(), kind)), Types.classOf(kind), entity);
        }
        Place found = attribute(entity, name);
        if (entity.type().attribute(name) == null
                && found instanceof Place.Value value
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

    private static Place attribute(Place.InRow entity, String name) {
        Attribute attribute = entity.type().attribute(name);
        return attribute == null
                ? ofSubclasses(entity, name)
                : attribute(attribute, entity.guarded(read(entity, attribute)), entity);
    }

    /** HQL may name an attribute of subclasses without TREAT. It then means that of each subclass that has one. */
    private static Place ofSubclasses(Place.InRow entity, String name) {
        List<ClassModel> types = entity.type().kind().classes().stream()
                .filter(type -> type.isA(entity.type()) && type.attribute(name) != null)
                .toList();
        if (types.isEmpty()) {
            throw unmapped(entity.type().name(), name);
        }
        Attribute first = requireNonNull(types.get(0).attribute(name));
        Place.InRow holder = new Place.InRow(entity.slot(), types.get(0), isAnyOf(entity, types));
        boolean storedAlike = !entity.type().kind().ambiguousProperties().contains(first.storedName())
                && types.stream()
                        .allMatch(type ->
                                requireNonNull(type.attribute(name)).link().equals(first.link()));
        Expr stored = storedAlike
                ? holder.guarded(read(holder, first))
                : new Expr.Coalesce(types.stream()
                        .map(type -> narrow(entity, type).guarded(read(entity, requireNonNull(type.attribute(name)))))
                        .toList());
        return attribute(first, stored, holder);
    }

    private static SemanticException unmapped(String type, String name) {
        return Unsupported.construct("the path " + type + "." + name, "Name a persistent attribute.");
    }

    static Expr read(Place.InRow entity, Attribute attribute) {
        ClassModel target = attribute.target();
        return attribute.link() instanceof Link.Parent && target != null
                ? new Access.Owner(entity.slot(), target.kind())
                : new Access.Property(entity.slot(), entity.type().kind(), List.of(attribute));
    }

    private static Place attribute(Attribute attribute, Expr stored, Place.@Nullable InRow holder) {
        boolean needsJoin = attribute.plural() != null
                || attribute.isKeptByTargets()
                || attribute.is(Attribute.Trait.IGNORES_MISSING_TARGET);
        return needsJoin
                ? new Place.Unjoined(attribute, stored, holder)
                : new Place.Value(stored, attribute.value(), holder);
    }

    static Expr field(Expr embedded, Attribute attribute) {
        if (embedded instanceof Expr.Guarded guarded) {
            return new Expr.Guarded(guarded.guard(), field(guarded.value(), attribute));
        }
        if (embedded instanceof Access.Property property) {

            return new Access.Property(
                    property.slot(), property.kind(), PropertyPaths.plus(property.path(), attribute));
        }
        return new Expr.Field(embedded, attribute);
    }

    /** An id needs no inner join: without a target it is null, as a foreign key is. */
    static Place id(Place from, Scope scope) {
        ClassModel type = target(from);
        if (type == null) {
            throw Unsupported.construct("the id of something that is not an entity", "Name one of its attributes.");
        }
        Attribute first = type.idAttributes().get(0);
        if (type.idAttributes().size() == 1 && first.value() instanceof ValueModel.Basic) {
            Place holder = from instanceof Place.Unjoined ? entity(from, scope) : from;
            return new Place.Value(
                    new Expr.Id(term(holder, Object.class, scope).expr(), type.kind()), first.value(), null);
        }
        Place.Named id = idParts(from, scope);
        return id.parts().size() == 1 ? id.parts().values().iterator().next() : id;
    }

    private static Place.Named idParts(Place from, Scope scope) {
        Place.InRow entity = from instanceof Place.Value ? optionalEntity(from, scope) : entity(from, scope);
        Map<String, Place> parts = new LinkedHashMap<>();
        entity.type().idAttributes().forEach(part -> parts.put(part.name(), attribute(entity, part.name())));
        return new Place.Named(parts, entity);
    }

    private static boolean hasIdClass(@Nullable ClassModel type, Scope scope) {
        return type != null
                && Unit.of(scope.compilation.factory).persister(type).getIdentifierMapping()
                        instanceof NonAggregatedIdentifierMapping id
                && id.hasContainingClass();
    }

    static @Nullable ClassModel target(Place place) {
        if (place instanceof Place.Member member) {
            return target(member.element());
        }
        if (place instanceof Place.Value value && value.model() instanceof ValueModel.Reference reference) {
            return reference.target();
        }
        return place instanceof Place.InRow entity
                ? entity.type()
                : place instanceof Place.Unjoined unjoined
                        ? unjoined.attribute().target()
                        : null;
    }

    static boolean isCollection(Place place) {
        return place instanceof Place.Unjoined unjoined && unjoined.attribute().plural() != null;
    }

    static Place.Member member(Place place, Scope scope) {
        return (Place.Member)
                (place instanceof Place.Member ? place : scope.implicitJoin(place, () -> Joins.join(place, scope)));
    }

    /** The entity in the row, after an inner join if need be. */
    static Place.InRow entity(Place place, Scope scope) {
        if (target(place) == null) {
            throw Unsupported.construct("treating a value as an entity", "Use TYPE and TREAT on entities only.");
        }
        if (place instanceof Place.Member member) {
            return entity(member.element(), scope);
        }
        // A map's key is missing only where a left join found no entry, and that row stays.
        if (place instanceof Place.Value value && value.expr() instanceof Access.Slot) {
            return optionalEntity(place, scope);
        }
        return place instanceof Place.InRow entity
                ? entity
                : entity(scope.implicitJoin(place, () -> Joins.join(place, scope)), scope);
    }

    static Place.InRow optionalEntity(Place place, Scope scope) {
        return (Place.InRow) scope.implicitJoin(
                List.of(place), () -> scope.leftJoin(true, () -> Joins.join(place, scope)));
    }

    /** The value at a place. */
    static Term term(Place place, Class<?> javaType, Scope scope) {
        if (place instanceof Place.Value value) {
            return new Term(value.expr(), value.model(), javaType);
        }
        if (place instanceof Place.InRow entity) {
            return new Term(entity.reference(), new ValueModel.Reference(entity.type(), false), javaType);
        }
        if (place instanceof Place.Named named) {
            Place.InRow entity = named.identified();
            if (entity == null) {
                throw Unsupported.construct("using a subquery's row as a whole", "Name each of its items.");
            }
            return new Term(entity.reference(), scope.compilation.types.idClassOf(entity.type()), javaType);
        }
        boolean isMember = place instanceof Place.Member || isCollection(place);
        return term(isMember ? member(place, scope).element() : optionalEntity(place, scope), javaType, scope);
    }
}
