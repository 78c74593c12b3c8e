package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Expr;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression and what is known of its type.
 *
 * @param model how its values are stored, if they are an attribute's or convert like one; null if they are plain
 * @param javaType the class of its values in the application
 */
public record TypedExpr(Expr expr, @Nullable ValueModel model, Class<?> javaType) {
    static TypedExpr plain(Expr expr) {
        return new TypedExpr(expr, null, Object.class);
    }

    /** Another expression of the same type. */
    TypedExpr with(Expr other) {
        return new TypedExpr(other, model, javaType);
    }

    /** An embeddable as the tuple of its {@link #parts}; anything else as it is. */
    Expr inColumns() {
        return model instanceof ValueModel.Embedded ? new Expr.Tuple(parts()) : expr;
    }

    /** The single values that an embeddable or a tuple consists of; for anything else, just the expression. */
    List<Expr> parts() {
        if (model instanceof ValueModel.Embedded embedded) {
            return columns(embedded)
                    .flatMap(attribute -> new TypedExpr(Paths.field(expr, attribute), attribute.value(), Object.class)
                            .parts().stream())
                    .toList();
        }
        return expr instanceof Expr.Tuple tuple ? tuple.operands() : List.of(expr);
    }

    /** What {@link #inColumns} gives for a stored value of this type. */
    public @Nullable Object inColumns(@Nullable Object stored) {
        return model instanceof ValueModel.Embedded ? partsOf(model, stored).toList() : stored;
    }

    private static Stream<@Nullable Object> partsOf(ValueModel model, @Nullable Object stored) {
        return model instanceof ValueModel.Embedded embedded
                ? columns(embedded)
                        .flatMap(attribute -> partsOf(
                                attribute.value(),
                                stored instanceof PropertyContainer container
                                        ? attribute.valueIn(container, attribute.storedName(), null)
                                        : null))
                : Stream.of(stored);
    }

    private static Stream<Attribute> columns(ValueModel.Embedded embedded) {
        return embedded.attributes().stream()
                .filter(attribute -> attribute.plural() == null && attribute.property() != null);
    }
}
