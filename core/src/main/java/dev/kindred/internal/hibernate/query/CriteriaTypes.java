package dev.kindred.internal.hibernate.query;

import static java.util.Objects.requireNonNull;

import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.hibernate.query.sqm.spi.BaseSemanticQueryWalker;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.hibernate.query.sqm.tree.expression.JpaCriteriaParameter;
import org.hibernate.query.sqm.tree.expression.SqmFunction;
import org.hibernate.query.sqm.tree.expression.ValueBindJpaCriteriaParameter;
import org.hibernate.query.sqm.tree.select.SqmSortSpecification;
import org.jspecify.annotations.Nullable;

/**
 * What Hibernate's comparison of two Criteria trees passes over, although their plans depend on it: the types of
 * parameters and functions, which parameter stands where, and whether a sort ignores case. It joins the key of a cached plan.
 */
final class CriteriaTypes extends BaseSemanticQueryWalker {
    private static final AtomicInteger CLASSES = new AtomicInteger();
    private static final ClassValue<Integer> NUMBERS = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
            return CLASSES.incrementAndGet();
        }
    };

    private final IntStream.Builder marks = IntStream.builder();

    private final IdentityHashMap<Object, Integer> parameters = new IdentityHashMap<>();

    private CriteriaTypes() {}

    static int[] of(SqmStatement<?> statement, int @Nullable [] parameterOrder) {
        CriteriaTypes types = new CriteriaTypes();
        statement.accept(types);
        if (parameterOrder != null) {
            IntStream.of(parameterOrder).forEach(types.marks);
        }
        return types.marks.build().toArray();
    }

    private void mark(@Nullable Class<?> type) {
        marks.accept(type == null ? 0 : NUMBERS.get(type));
    }

    @Override
    public Object visitJpaCriteriaParameter(JpaCriteriaParameter<?> parameter) {
        parameters.putIfAbsent(parameter, parameters.size());
        marks.accept(requireNonNull(parameters.get(parameter)));
        mark(parameter.getJavaType());
        mark(
                parameter instanceof ValueBindJpaCriteriaParameter<?> bound && bound.getValue() != null
                        ? bound.getValue().getClass()
                        : null);
        return parameter;
    }

    @Override
    public Object visitFunction(SqmFunction<?> function) {
        mark(function.getJavaType());
        return super.visitFunction(function);
    }

    @Override
    public Object visitSortSpecification(SqmSortSpecification sort) {
        marks.accept(sort.isIgnoreCase() ? 1 : 0);
        return super.visitSortSpecification(sort);
    }
}
