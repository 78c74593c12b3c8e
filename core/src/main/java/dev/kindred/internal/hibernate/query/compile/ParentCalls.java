package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.expression.SqmFunction;

/** Compiles {@code parent(e)}: the entity that owns e, which needs no attribute that leads there. */
final class ParentCalls {
    private ParentCalls() {}

    static boolean isCall(SqmFunction<?> function) {
        return function.getFunctionName().equalsIgnoreCase("parent");
    }

    static TypedExpr of(SqmFunction<?> function, Scope scope) {
        if (function.getArguments().size() == 1
                && function.getArguments().get(0) instanceof SqmPath<?> path
                && Paths.resolve(path, scope) instanceof PathTarget.InRow child
                && child.type().kind().ownerKind() != null) {
            KindModel owner = requireNonNull(scope.compilation
                    .unit
                    .mapping()
                    .kinds()
                    .get(child.type().kind().ownerKind()));
            return new TypedExpr(
                    child.guarded(new Access.OwnerAccess(child.slot(), owner)),
                    new ValueModel.Reference(owner.root(), false),
                    owner.root().javaType());
        }
        throw Unsupported.anywhere("parent() of anything but an owned entity", "Pass it the alias of one.");
    }
}
