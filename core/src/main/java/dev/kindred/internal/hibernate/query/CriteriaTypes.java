package dev.kindred.internal.hibernate.query;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicInteger;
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

    private final IdentityHashMap<Object, Integer> parameters = new IdentityHashMap<>(2);
    private int[] marks = new int[8];
    private int size;

    private CriteriaTypes() {}

    static int[] of(SqmStatement<?> statement, int @Nullable [] parameterOrder) {
        CriteriaTypes types = new CriteriaTypes();
        statement.accept(types);
        if (parameterOrder != null) {
            for (int place : parameterOrder) {
                types.add(place);
            }
        }
        return Arrays.copyOf(types.marks, types.size);
    }

    private void add(int mark) {
        marks = size < marks.length ? marks : Arrays.copyOf(marks, 2 * size);
        marks[size++] = mark;
    }

    private void mark(@Nullable Class<?> type) {
        add(type == null ? 0 : NUMBERS.get(type));
    }

    @Override
    public Object visitJpaCriteriaParameter(JpaCriteriaParameter<?> parameter) {
        add(parameters.computeIfAbsent(parameter, unused -> parameters.size()));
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
        add(sort.isIgnoreCase() ? 1 : 0);
        return super.visitSortSpecification(sort);
    }
}
