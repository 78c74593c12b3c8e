package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Plan;
import dev.kindred.internal.plan.Planner;
import dev.kindred.internal.plan.Select;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.ScalarFunction;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.query.SemanticException;
import org.hibernate.query.sqm.tree.SqmDeleteOrUpdateStatement;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.domain.SqmBasicValuedSimplePath;
import org.hibernate.query.sqm.tree.domain.SqmEntityValuedSimplePath;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.hibernate.query.sqm.tree.update.SqmAssignment;
import org.hibernate.query.sqm.tree.update.SqmUpdateStatement;

/**
 * A bulk UPDATE or DELETE.
 *
 * @param plan gives each entity, followed by a new value for each assignment
 * @param slot that of the entities that it changes
 * @param assignments empty for a DELETE
 */
public record CompiledChange(
        StatementLayout layout, Plan plan, int slot, ClassModel type, List<Assignment> assignments) {
    /**
     * An attribute to set, at the end of a path through embeddables.
     *
     * @param derived whether the new value comes from the entity, rather than from the application
     */
    public record Assignment(List<Attribute> path, Class<?> javaType, boolean derived) {}

    /** The assignments that would undo a change which the application has not seen. A time that dates a derived change does not. */
    public List<Assignment> overwrites() {
        boolean derives = assignments.stream()
                .anyMatch(each -> each.derived && !each.path.get(0).equals(type.version()));
        return assignments.stream()
                .filter(each -> !each.derived
                        && !(derives
                                && (Temporal.class.isAssignableFrom(each.javaType)
                                        || Date.class.isAssignableFrom(each.javaType))))
                .toList();
    }

    public static CompiledChange of(SqmDmlStatement<?> statement, SessionFactoryImplementor factory, Types types) {
        if (!(statement instanceof SqmDeleteOrUpdateStatement<?> change)) {
            throw Unsupported.construct("INSERT");
        }
        Compilation compilation = new Compilation(factory, types);
        Scope scope = new Scope(compilation, null);
        new FromClauses(scope, false).declare(change.getTarget());
        PathTarget.InRow target = Paths.entity(Paths.resolve(change.getTarget(), scope), scope);
        if (change.getWhereClause() != null && change.getWhereClause().getPredicate() != null) {
            scope.require(Predicates.of(change.getWhereClause().getPredicate(), scope));
        }
        List<Expr> outputs = new ArrayList<>(List.of(new Access.Slot(target.slot())));
        List<Assignment> assignments = new ArrayList<>();
        if (change instanceof SqmUpdateStatement<?> update) {

            for (SqmAssignment<?> assignment : update.getSetClause().getAssignments()) {
                List<Attribute> path = assigned(assignment.getTargetPath(), target.type());
                TypedExpr like = new TypedExpr(
                        Constant.NULL, Attribute.last(path).value(), Types.javaType(assignment.getTargetPath()));
                compilation.flushFirst(Attribute.last(path).value());
                Expr value = value(assignment, like, scope);
                assignments.add(new Assignment(path, like.javaType(), value.readsRow()));
                outputs.add(value);
            }
            if (update.isVersioned()) {
                Attribute version = target.type().version();
                if (version == null) {
                    throw new SemanticException(
                            "UPDATE VERSIONED needs a @Version attribute in " + target.type() + ".");
                }
                assignments.add(new Assignment(List.of(version), Object.class, true));
                outputs.add(nextVersion(target, version));
            }
        } else {

            target.type().kind().ownedKinds().forEach(compilation::flushFirst);
        }
        Plan plan = Planner.plan(Select.of(scope.block(), outputs.toArray(Expr[]::new)));
        return new CompiledChange(compilation.layout(), plan, target.slot(), target.type(), List.copyOf(assignments));
    }

    private static Expr nextVersion(PathTarget.InRow target, Attribute version) {
        Expr current = new Access.PropertyAccess(target.slot(), target.type().kind(), List.of(version));
        return version.value() instanceof ValueModel.Basic basic
                        && Number.class.isAssignableFrom(basic.codec().storedType())
                ? Expr.call("+", new Expr.Coalesce(List.of(current, new Constant(0L))), new Constant(1L))
                : new Expr.Now();
    }

    /** Setting {@code author.id} sets the reference. */
    private static Expr value(SqmAssignment<?> assignment, TypedExpr like, Scope scope) {
        if (like.model() instanceof ValueModel.Reference
                && assignment.getTargetPath() instanceof SqmBasicValuedSimplePath) {
            KindModel kind = ((ValueModel.Reference) like.model()).target().kind();
            ScalarFunction toReference = new ScalarFunction(
                    "reference to " + kind,
                    true,
                    id -> kind.ids()
                            .keyOf(List.of(Casts.to(kind.ids().parts().get(0).storedType(), id.get(0)))));
            return new Expr.Call(toReference, List.of(Expressions.expr(assignment.getValue(), scope)));
        }
        return Expressions.of(assignment.getValue(), like, scope).expr();
    }

    private static String dotted(SqmPath<?> path) {
        SqmPath<?> start = requireNonNull(path.getLhs());
        String name = path.getReferencedPathSource().getPathName();
        return start instanceof SqmFrom ? name : dotted(start) + "." + name;
    }

    private static List<Attribute> assigned(SqmPath<?> target, ClassModel type) {
        String dotted = dotted(target);
        List<Attribute> path = type.path(dotted);
        if (path.isEmpty() && target.getLhs() instanceof SqmEntityValuedSimplePath<?> owner) {
            List<Attribute> reference = type.path(dotted(owner));
            ClassModel targetType =
                    reference.isEmpty() ? null : Attribute.last(reference).target();
            path = Paths.isId(targetType, target.getReferencedPathSource().getPathName()) ? reference : path;
        }
        if (path.isEmpty()) {
            throw Unsupported.construct("updating " + type + "." + dotted);
        }
        if (type.idAttributes().contains(path.get(0))) {
            throw Unsupported.anywhere(
                    "updating " + type + "." + dotted + ", which is an id", "Persist a copy under the new id.");
        }
        Attribute last = Attribute.last(path);
        if (type.derived().anyMatch(path::equals)) {
            throw Unsupported.construct("updating " + type + "." + dotted + ", which follows from another attribute");
        }
        if (last.plural() != null
                || last.value().any()
                || last.is(Attribute.Trait.TRANSFORMS_WRITES)
                || last.is(Attribute.Trait.PLACES_TARGETS)
                || (last.property() == null && !(last.link() instanceof Link.Parent))) {
            throw Unsupported.construct("updating " + type + "." + dotted + " in bulk");
        }
        return path;
    }
}
