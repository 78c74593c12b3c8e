package dev.kindred.internal.fragment;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ScalarType;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Comparison;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Folding;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.ScalarFunction;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.h2.command.Parser;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.Parameter;
import org.h2.expression.ValueExpression;
import org.h2.message.DbException;
import org.h2.util.HasSQL;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Turns a fragment into the planner's own expressions, which indexes can serve, if H2's parser finds it simple: columns,
 * parameters, literals and the current time, in comparisons, IN, BETWEEN, LIKE and IS, joined by AND, OR and NOT.
 *
 * <p>H2's tree shows a node's operands but not its operator. So a node goes by its shape, which is its SQL with an
 * underscore for each operand, such as {@code _ >= _}.
 */
final class SimpleFragments {
    private static final Map<String, Comparison> COMPARISONS = Map.of(
            "_ = _",
            Comparison.EQUAL,
            "_ <> _",
            Comparison.NOT_EQUAL,
            "_ < _",
            Comparison.LESS,
            "_ <= _",
            Comparison.LESS_OR_EQUAL,
            "_ > _",
            Comparison.GREATER,
            "_ >= _",
            Comparison.GREATER_OR_EQUAL);
    private static final Set<Class<?>> MOMENTS =
            Set.of(Instant.class, LocalDate.class, LocalDateTime.class, OffsetDateTime.class, ZonedDateTime.class);
    private static final ScalarFunction DATE_OF =
            new ScalarFunction("date", true, now -> Casts.to(LocalDate.class, now.get(0)));

    private final FragmentText text;

    private static final class NotSimple extends Exception {
        private static final long serialVersionUID = 1;
    }

    private SimpleFragments(FragmentText text) {
        this.text = text;
    }

    /** Null if it is not simple, or does not give values of that stored class. For Object, they are keys to sort by. */
    static @Nullable Fragment of(FragmentText text, Class<?> type, SessionLocal parsing) {
        try {
            Operand whole =
                    new SimpleFragments(text).operand(new Parser(parsing).parseExpression("(" + text.sql() + "\n)"));
            if (type == Object.class) {
                return row -> whole.folding().of(whole.value().at(row));
            }
            return type == whole.type() ? whole.value() : null;
        } catch (NotSimple | DbException e) {
            return null;
        }
    }

    private Operand operand(Expression node) throws NotSimple {
        if (node instanceof ExpressionColumn column) {
            Operand known = text.columns().get(column.getOriginalColumnName().toLowerCase(Locale.ROOT));
            String alias = column.getOriginalTableAliasName();
            if (known == null || (alias != null && !alias.equalsIgnoreCase(Fragment.ROW))) {
                throw new NotSimple();
            }
            return known;
        }
        if (node instanceof Parameter parameter
                && parameter.getIndex() < text.parameters().size()) {
            return text.parameters().get(parameter.getIndex());
        }
        if (node instanceof ValueExpression literal) {
            return constant(literal(literal.getValue(null)));
        }
        String shape = shape(node);
        return switch (shape) {
            case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP" -> new Operand(row -> new Expr.Now(), ScalarType.INSTANT);
            case "CURRENT_DATE" -> new Operand(row -> new Expr.Call(DATE_OF, List.of(new Expr.Now())), ScalarType.DATE);
            default -> new Operand(condition(shape, node), ScalarType.BOOLEAN);
        };
    }

    private static Object literal(Value value) throws NotSimple {
        return switch (value.getValueType()) {
            case Value.BOOLEAN -> value.getBoolean();
            case Value.INTEGER, Value.BIGINT -> value.getLong();
            case Value.NUMERIC -> value.getBigDecimal();
            case Value.VARCHAR -> value.getString();
            default -> throw new NotSimple();
        };
    }

    private static Operand constant(Object value) {
        return new Operand(row -> new Constant(value), requireNonNull(ScalarType.of(value)));
    }

    private static String shape(Expression node) {
        String sql = node.getSQL(HasSQL.DEFAULT_SQL_FLAGS, Expression.WITHOUT_PARENTHESES);
        StringBuilder shape = new StringBuilder();
        int from = 0;
        for (int i = 0; i < node.getSubexpressionCount(); i++) {
            String operand = node.getSubexpression(i).getSQL(HasSQL.DEFAULT_SQL_FLAGS, Expression.WITHOUT_PARENTHESES);
            int at = sql.indexOf(operand, from);
            if (at < 0) {
                return "";
            }
            shape.append(sql, from, at).append('_');
            from = at + operand.length();
        }
        return shape.append(sql, from, sql.length())
                .toString()
                .replaceAll("[\\s(),]+", " ")
                .strip();
    }

    private Fragment condition(String shape, Expression node) throws NotSimple {
        if (shape.contains("NOT ")) {
            Fragment opposite = shape.equals("NOT _") ? truth(node, 0) : condition(shape.replace("NOT ", ""), node);
            return row -> BooleanExpr.not(opposite.at(row));
        }
        if (shape.matches("_( AND _)++|_( OR _)++")) {
            List<Fragment> parts = new ArrayList<>();
            for (int i = 0; i < node.getSubexpressionCount(); i++) {
                parts.add(truth(node, i));
            }
            return row -> shape.contains("AND") ? BooleanExpr.and(at(parts, row)) : BooleanExpr.or(at(parts, row));
        }
        Comparison comparison = COMPARISONS.get(shape);
        if (comparison != null) {
            return compare(node, comparison, 1);
        }
        if (shape.matches("_ IN( _)++")) {
            Operand tested = operand(node.getSubexpression(0));
            List<Fragment> candidates = new ArrayList<>();
            for (int i = 1; i < node.getSubexpressionCount(); i++) {
                candidates.add(like(tested, node.getSubexpression(i)).value());
            }
            return row -> BooleanExpr.in(tested.value().at(row), at(candidates, row), tested.folding());
        }
        return switch (shape) {
            case "_ BETWEEN _ AND _" -> {
                List<Fragment> bounds = List.of(
                        compare(node, Comparison.GREATER_OR_EQUAL, 1), compare(node, Comparison.LESS_OR_EQUAL, 2));
                yield row -> BooleanExpr.and(at(bounds, row));
            }
            case "_ IS NULL" -> {
                Fragment tested = operand(node.getSubexpression(0)).value();
                yield row -> new BooleanExpr.IsNull(tested.at(row));
            }
            case "_ IS TRUE", "_ IS FALSE" -> {
                Fragment tested = truth(node, 0);
                yield row ->
                        new BooleanExpr.IsTrue(BooleanExpr.equal(tested.at(row), new Constant(shape.endsWith("TRUE"))));
            }
            case "_ LIKE _" -> {
                Operand tested = typed(node, 0, String.class);
                Operand pattern = typed(node, 1, String.class);
                yield row -> new BooleanExpr.Like(
                        tested.value().at(row),
                        pattern.value().at(row),
                        new Constant("\\"),
                        tested.folding().with(pattern.folding()).collation());
            }
            default -> throw new NotSimple();
        };
    }

    private static List<Expr> at(List<Fragment> parts, FragmentRow row) {
        return parts.stream().map(part -> part.at(row)).toList();
    }

    private Fragment truth(Expression node, int index) throws NotSimple {
        return typed(node, index, Boolean.class).value();
    }

    private Operand typed(Expression node, int index, Class<?> type) throws NotSimple {
        Operand operand = operand(node.getSubexpression(index));
        if (operand.type() != type) {
            throw new NotSimple();
        }
        return operand;
    }

    private Fragment compare(Expression node, Comparison comparison, int index) throws NotSimple {
        Operand left = operand(node.getSubexpression(0));
        Operand right = like(left, node.getSubexpression(index));
        Folding folding = left.folding().with(right.folding());
        return row -> new BooleanExpr.Compare(
                folding.of(left.value().at(row)),
                comparison,
                folding.of(right.value().at(row)));
    }

    /** An operand that compares with another just as it would in SQL. In MySQL's, a flag is 0 or 1. */
    private Operand like(Operand other, Expression node) throws NotSimple {
        Operand operand = operand(node);
        if (operand.type() != Object.class && family(operand.type()) == family(other.type())) {
            return operand;
        }
        Object literal = node instanceof ValueExpression given ? literal(given.getValue(null)) : null;
        if (other.type() == Boolean.class && literal instanceof Long number && (number == 0 || number == 1)) {
            return constant(number == 1);
        }
        if (other.type() == Long.class && literal instanceof Boolean flag) {
            return constant(flag ? 1L : 0L);
        }
        throw new NotSimple();
    }

    private static Class<?> family(Class<?> type) {
        return Number.class.isAssignableFrom(type) ? Number.class : MOMENTS.contains(type) ? Instant.class : type;
    }
}
