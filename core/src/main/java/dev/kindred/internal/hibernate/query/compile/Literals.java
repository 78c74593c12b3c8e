package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Constant;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.hibernate.metamodel.model.domain.ManagedDomainType;
import org.hibernate.query.SemanticException;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.expression.SqmHqlNumericLiteral;
import org.hibernate.query.sqm.tree.expression.SqmLiteral;
import org.hibernate.query.sqm.tree.expression.SqmLiteralNull;
import org.jspecify.annotations.Nullable;

/**
 * Compiles literals. As in SQL, a number is exact: it has every digit that the query spells out, whatever Java type
 * Hibernate gives it.
 */
final class Literals {
    /** Arithmetic on a number with a longer exponent would take very long. */
    private static final int MAX_EXPONENT = 100_000;

    private Literals() {}

    static TypedExpr of(SqmLiteral<?> literal, @Nullable TypedExpr like, Scope scope) {
        Object value = literal instanceof SqmHqlNumericLiteral<?> number
                ? number(number, like)
                : literal instanceof SqmLiteralNull ? null : literal.getLiteralValue();
        if (value != null
                && (literal.getNodeType() instanceof ManagedDomainType
                        || (like != null && like.model() != null && !(like.model() instanceof ValueModel.Basic)))) {
            return Expressions.parameter(literal, like, false, scope);
        }
        return of(value, literal, like, scope);
    }

    static TypedExpr of(@Nullable Object value, SqmTypedNode<?> node, @Nullable TypedExpr like, Scope scope) {
        if (value == null) {
            return like != null ? like.with(Constant.NULL) : new TypedExpr(Constant.NULL, null, Types.javaType(node));
        }

        boolean real =
                (value instanceof Double || value instanceof Float) && Double.isFinite(((Number) value).doubleValue());
        Object typed = real ? real(new BigDecimal(value.toString()), like) : value;
        return new TypedExpr(new Constant(scope.compilation.types.toStored(typed, like)), null, Types.javaType(node));
    }

    private static Object number(SqmHqlNumericLiteral<?> literal, @Nullable TypedExpr like) {
        BigDecimal exact = parse(literal.getUnparsedLiteralValue());
        return switch (literal.getTypeCategory()) {
            case INTEGER, LONG, BIG_INTEGER -> whole(exact.toBigInteger(), literal, like);
            case FLOAT, DOUBLE -> real(exact.scale() == 0 ? exact.setScale(1) : exact, like);
            case BIG_DECIMAL -> exact;
        };
    }

    private static BigDecimal parse(String text) {
        if (text.matches("[+-]?0[xX]\\p{XDigit}{1,16}")) {
            return new BigDecimal(new BigInteger(text.replaceFirst("0[xX]", ""), 16));
        }
        BigDecimal number =
                text.length() > MAX_EXPONENT || text.matches(".*[eE][+-]?\\d{7,}") ? null : new BigDecimal(text);
        if (number == null || Math.abs(number.scale()) > MAX_EXPONENT) {
            throw new SemanticException("A number may have at most " + MAX_EXPONENT + " digits, written out.");
        }
        return number;
    }

    /** The number in the class that an attribute's converter expects, if it fits that. */
    private static Object whole(BigInteger number, SqmLiteral<?> literal, @Nullable TypedExpr like) {
        Class<?> wanted = like != null && Number.class.isAssignableFrom(like.javaType())
                ? like.javaType()
                : Types.javaType(literal);
        if (wanted == Integer.class && number.bitLength() < Integer.SIZE) {
            return number.intValue();
        }
        return number.bitLength() < Long.SIZE && (like == null || wanted != BigInteger.class)
                ? (Object) number.longValue()
                : number;
    }

    /** The float or double that prints as the number, where one is wanted; an index holds that and no decimal. */
    private static Object real(BigDecimal number, @Nullable TypedExpr like) {
        Class<?> wanted = like == null ? Object.class : like.javaType();
        Number rounded = wanted == Float.class ? (Number) number.floatValue() : (Number) number.doubleValue();
        boolean same = (wanted == Float.class || wanted == Double.class)
                && Double.isFinite(rounded.doubleValue())
                && new BigDecimal(rounded.toString()).compareTo(number) == 0;
        return same ? rounded : number;
    }
}
