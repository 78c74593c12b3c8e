package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Source;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Spells out a join along an attribute as sources and the conditions that tie them, wherever the link is kept. */
final class Joins {
    private Joins() {}

    /** Adds an inner join to the scope. A value that holds no entity is just itself. */
    static PathTarget join(PathTarget place, Scope scope) {
        if (place instanceof PathTarget.Association unjoined
                && unjoined.attribute().plural() != null) {
            return member(
                    unjoined, scope.compilation.sql().of(unjoined.attribute()).all(), scope);
        }
        PathTarget target = unrestricted(place, scope);
        if (target instanceof PathTarget.InRow entity && !(place instanceof PathTarget.InRow)) {
            scope.require(scope.compilation.sql().of(entity.type()).ofToOneJoin(), FragmentRow.of(entity.slot()));
        }
        return target;
    }

    /** Joins one entity, whether or not the mapping hides it. */
    static PathTarget unrestricted(PathTarget place, Scope scope) {
        if (place instanceof PathTarget.Value value && value.model() instanceof ValueModel.Reference reference) {
            return referenced(value.expr(), reference.target(), scope);
        }
        if (!(place instanceof PathTarget.Association unjoined)) {
            return place;
        }
        ClassModel type = requireNonNull(unjoined.attribute().target());
        if (!unjoined.attribute().isKeptByTargets()) {
            return referenced(unjoined.stored(), type, scope);
        }
        PathTarget.InRow target = entities(type, scope);
        scope.require(BooleanExpr.equal(
                backReference(unjoined, target, scope), holder(unjoined).reference()));
        return target;
    }

    /** Joins those elements of a collection that pass the conditions. */
    static PathTarget.Member member(PathTarget.Association unjoined, RowConditions conditions, Scope scope) {
        Attribute attribute = unjoined.attribute();
        Plural plural = requireNonNull(attribute.plural());
        if (attribute.isKeptByTargets()) {
            PathTarget.InRow target = (PathTarget.InRow) unrestricted(unjoined, scope);
            restrict(unjoined, conditions, target, scope);
            return new PathTarget.Member(target, keyInTarget(plural, target, scope), Constant.NULL);
        }
        Source.ElementSource elements = elements(unjoined.stored(), plural.hasEntries(), scope);
        PathTarget element =
                unrestricted(new PathTarget.Value(new Access.Slot(elements.slot()), attribute.value(), null), scope);
        restrict(
                unjoined, conditions, element instanceof PathTarget.InRow entity ? entity.slot() : -1, elements, scope);
        boolean keyed = plural.hasEntries() || plural.shape() == Plural.Shape.LIST;
        return new PathTarget.Member(
                element,
                keyed
                        ? new PathTarget.Value(new Access.Slot(elements.keySlot()), keyModel(plural, scope), null)
                        : keyAttribute(plural, element, scope),
                new Access.Slot(elements.keySlot()));
    }

    /** Requires the conditions of an element that keeps the link itself. */
    static void restrict(
            PathTarget.Association collection, RowConditions conditions, PathTarget.InRow element, Scope scope) {
        scope.require(
                conditions,
                new FragmentRow(element.slot(), holder(collection).reference(), element.reference(), Constant.NULL));
    }

    /** Requires the conditions of an element of the holder's list, whose entity, if they need it, is in a slot. */
    static void restrict(
            PathTarget.Association collection,
            RowConditions conditions,
            int entity,
            Source.ElementSource elements,
            Scope scope) {
        if (!conditions.isEmpty()) {
            scope.require(
                    conditions,
                    new FragmentRow(
                            entity,
                            holder(collection).reference(),
                            new Access.Slot(elements.slot()),
                            new Access.Slot(elements.keySlot())));
        }
    }

    /** Leaves out of a root or an entity join what the class's restriction, soft deletion and filters hide. */
    static PathTarget.InRow restricted(PathTarget.InRow entity, Scope scope) {
        scope.require(scope.compilation.sql().of(entity.type()), FragmentRow.of(entity.slot()));
        return entity;
    }

    static PathTarget.InRow entities(ClassModel type, Scope scope) {
        Source.Entities source = scope.compilation.entities(type);
        scope.add(source);
        return new PathTarget.InRow(source.slot(), type);
    }

    private static PathTarget.InRow referenced(Expr reference, ClassModel type, Scope scope) {
        PathTarget.InRow target = entities(type, scope);
        scope.require(BooleanExpr.equal(target.reference(), reference));
        return target;
    }

    static Source.ElementSource elements(Expr list, boolean entries, Scope scope) {
        Source.ElementSource elements =
                new Source.ElementSource(scope.compilation.newSlot(), scope.compilation.newSlot(), list, entries);
        scope.add(elements);
        return elements;
    }

    static PathTarget.InRow holder(PathTarget.Association unjoined) {
        PathTarget.InRow holder = unjoined.holder();
        if (holder == null) {
            throw Unsupported.construct("a join along " + unjoined.attribute() + " from this value");
        }
        return holder;
    }

    /** The target's reference to the holder, for an attribute whose targets keep the link. */
    static Expr backReference(PathTarget.Association unjoined, PathTarget.InRow target, Scope scope) {
        if (!(unjoined.attribute().link() instanceof Link.Referrers referrers)) {
            return new Access.OwnerAccess(target.slot(), holder(unjoined).type().kind());
        }
        for (Attribute attribute : target.type().attributes()) {
            if (referrers.path().equals(attribute.property()) && attribute.plural() == null) {
                return new Access.PropertyAccess(target.slot(), target.type().kind(), List.of(attribute));
            }
        }
        return new Access.Slot(elements(new Access.HeldReferences(target.slot(), referrers.path()), false, scope)
                .slot());
    }

    private static @Nullable PathTarget keyInTarget(Plural plural, PathTarget.InRow target, Scope scope) {
        String property = plural.keyProperty();
        if (property == null) {
            return keyAttribute(plural, target, scope);
        }
        Attribute key = new Attribute(property, new Link.ByProperty(property), keyModel(plural, scope), null, Set.of());
        return new PathTarget.Value(new Expr.Field(new Access.Slot(target.slot()), key), key.value(), null);
    }

    private static @Nullable PathTarget keyAttribute(Plural plural, PathTarget element, Scope scope) {
        PathTarget key = element;
        for (Attribute step : plural.keyAttribute()) {
            key = Paths.step(key, step.name(), scope);
        }
        return plural.keyAttribute().isEmpty() ? null : key;
    }

    private static ValueModel keyModel(Plural plural, Scope scope) {
        ValueModel key = plural.key();
        return key != null ? key : scope.compilation.types.of(Integer.class);
    }
}
