package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a path leads. */
sealed interface PathTarget {
    /**
     * An entity that is in the row.
     *
     * @param guard unless it is {@link Constant#TRUE}, the test that the entity is of the type, which is a subclass
     */
    record InRow(int slot, ClassModel type, Expr guard) implements PathTarget {
        InRow(int slot, ClassModel type) {
            this(slot, type, Constant.TRUE);
        }

        Expr guarded(Expr value) {
            return guard.equals(Constant.TRUE) ? value : new Expr.Guarded(guard, value);
        }

        Expr reference() {
            return guarded(new Access.ReferenceAccess(slot, type.kind()));
        }
    }

    /**
     * A basic value, an embeddable, or the reference to an entity that need not be in the row.
     *
     * @param holder the entity that it lies in, if that is known
     */
    record Value(Expr expr, ValueModel model, @Nullable InRow holder) implements PathTarget {}

    /**
     * A collection, or a single entity that only a join can find.
     *
     * @param stored the attribute's stored value, which is null if the targets keep the link
     */
    record Association(
            Attribute attribute, Expr stored, @Nullable InRow holder) implements PathTarget {}

    /**
     * An element of a joined collection.
     *
     * @param key its index or map key, if the mapping gives it one
     * @param position where the holder stores the collection, what tells it from the other elements; else null
     */
    record Member(PathTarget element, @Nullable PathTarget key, Expr position) implements PathTarget {}

    /**
     * The results of a subquery in FROM, or the parts of an id class.
     *
     * @param identified for an id class, the entity whose id it is
     */
    record Named(Map<String, PathTarget> parts, @Nullable InRow identified) implements PathTarget {}
}
