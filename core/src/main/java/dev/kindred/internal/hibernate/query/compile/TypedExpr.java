package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Folding;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression and what is known of its type.
 *
 * @param model how its values are stored, if they are an attribute's or convert like one; null if they are plain
 * @param javaType the class of its values in the application
 * @param folding how its values compare
 */
public record TypedExpr(Expr expr, @Nullable ValueModel model, Class<?> javaType, Folding folding) {
    /** An id is a key, which is found as it is spelt. */
    public TypedExpr(Expr expr, @Nullable ValueModel model, Class<?> javaType) {
        this(expr, model, javaType, expr instanceof Expr.Id ? Folding.exact() : Folding.of(model));
    }

    static TypedExpr tuple(List<TypedExpr> items) {
        return new TypedExpr(
                new Expr.Tuple(items.stream().map(TypedExpr::expr).toList()),
                null,
                Object.class,
                foldingOfTuple(items));
    }

    static Folding foldingOfTuple(List<TypedExpr> items) {
        return Folding.ofTuple(items.stream().map(TypedExpr::folding).toList());
    }

    /** How some values compare with each other. */
    static Folding commonFolding(List<TypedExpr> terms) {
        return terms.stream().map(TypedExpr::folding).reduce(Folding.none(), Folding::with);
    }

    TypedExpr comparedBy(Folding other) {
        return new TypedExpr(expr, model, javaType, other);
    }

    /** The expression as it compares with its own values. */
    Expr folded() {
        return folding.of(expr);
    }

    static TypedExpr plain(Expr expr) {
        return new TypedExpr(expr, null, Object.class);
    }

    /** Another expression of the same type. */
    TypedExpr with(Expr other) {
        return new TypedExpr(other, model, javaType, folding);
    }

    /** An embeddable as the tuple of its {@link #parts}; anything else as it is. */
    TypedExpr inColumns() {
        return model instanceof ValueModel.Embedded ? tuple(parts()) : this;
    }

    /** The single values that an embeddable or a tuple consists of; for anything else, just itself. */
    List<TypedExpr> parts() {
        if (model instanceof ValueModel.Embedded embedded) {
            return columns(embedded)
                    .flatMap(attribute -> new TypedExpr(Paths.field(expr, attribute), attribute.value(), Object.class)
                            .parts().stream())
                    .toList();
        }
        if (!(expr instanceof Expr.Tuple tuple)) {
            return List.of(this);
        }
        return IntStream.range(0, tuple.operands().size())
                .mapToObj(i -> plain(tuple.operands().get(i))
                        .comparedBy(
                                folding instanceof Folding.OfTuple each
                                        ? each.items().get(i)
                                        : Folding.none()))
                .toList();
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
