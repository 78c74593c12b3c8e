package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.DynamicProperty;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Folding;
import dev.kindred.internal.plan.function.Functions;
import dev.kindred.internal.plan.function.ScalarFunction;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.expression.SqmCastTarget;
import org.hibernate.query.sqm.tree.expression.SqmFunction;
import org.hibernate.query.sqm.tree.expression.SqmLiteral;
import org.jspecify.annotations.Nullable;

/** Compiles calls of scalar functions and aggregates. */
final class FunctionCalls {
    /** What Hibernate casts to when a cast to BigDecimal gives no scale. */
    private static final int DEFAULT_SCALE = 2;

    private static final Pattern NOW =
            Pattern.compile("(current|local|offset)_?(date|time|timestamp|datetime|instant)|instant|now");
    private static final Set<String> ON_THE_CLOCK =
            Set.of("extract", "format", "year", "quarter", "month", "week", "day", "hour", "minute");

    private FunctionCalls() {}

    static TypedExpr of(SqmFunction<?> function, @Nullable TypedExpr like, Scope scope) {
        String name = function.getFunctionName().toLowerCase(Locale.ROOT);
        List<? extends SqmTypedNode<?>> arguments = function.getArguments();
        TypedExpr aggregate = Aggregates.of(name, function, scope);
        if (aggregate != null) {
            return aggregate;
        }
        if (ArrayCalls.NAMES.contains(name)) {
            return ArrayCalls.of(name, arguments, scope);
        }
        return switch (name) {
            case "search", "search_rank" -> SearchCalls.of(name, arguments, scope);
            case "coalesce", "ifnull", "nvl" -> Expressions.oneOf(arguments, function, like, scope, Expr.Coalesce::new);
            case "nullif", "least", "greatest" ->
                Expressions.oneOf(
                        arguments,
                        function,
                        like,
                        scope,
                        (operands, folding) -> new Expr.Call(Functions.picking(name, folding::compare), operands));
            case "collate" -> collated(arguments, scope);
            case "trunc", "truncate", "floor", "ceiling", "ceil", "round", "abs" -> ofFirstType(name, function, scope);
            case "property" -> TypedExpr.plain(undeclared(arguments, scope));
            default -> {
                List<TypedExpr> terms = new ArrayList<>();
                Expr call = call(name, function, terms, scope);
                Class<?> type = resultType(name, function);
                // As in SQL, text that is made of other text keeps its collation.
                yield new TypedExpr(
                        call,
                        null,
                        type,
                        type == String.class || type == Character.class
                                ? TypedExpr.commonFolding(terms)
                                : Folding.none());
            }
        };
    }

    private static TypedExpr collated(List<? extends SqmTypedNode<?>> arguments, Scope scope) {
        String name = String.valueOf(((SqmLiteral<?>) arguments.get(1)).getLiteralValue());
        return Expressions.of(arguments.get(0), null, scope)
                .comparedBy(new Folding.OfText(Collation.named(name), true));
    }

    /** A function whose result converts as its first argument does. */
    private static TypedExpr ofFirstType(String name, SqmFunction<?> function, Scope scope) {
        List<TypedExpr> terms = function.getArguments().stream()
                .map(node -> Expressions.of(node, null, scope))
                .toList();
        Expr call = Expr.call(name, terms.stream().map(TypedExpr::expr).toArray(Expr[]::new));
        TypedExpr first = terms.get(0);
        return first.model() instanceof ValueModel.Basic && first.javaType() == Types.javaType(function)
                ? first.with(call)
                : new TypedExpr(call, null, Types.javaType(function));
    }

    /** Hibernate's tree has no type for {@code function('name', ...)}, though the function may have one. */
    private static Class<?> resultType(String name, SqmFunction<?> function) {
        Class<?> declared = Types.javaType(function);
        if (declared == Object.class && (name.equals("timestampadd") || name.equals("dateadd"))) {
            return Types.javaType(function.getArguments().get(2));
        }
        return declared == Object.class && NOW.matcher(name).matches() ? java.sql.Timestamp.class : declared;
    }

    private static Expr undeclared(List<? extends SqmTypedNode<?>> arguments, Scope scope) {
        if (arguments.size() == 2
                && Expressions.expr(arguments.get(0), scope) instanceof Access.ReferenceAccess entity) {
            return new DynamicProperty.PropertyValue(entity.slot(), Expressions.expr(arguments.get(1), scope));
        }
        throw Unsupported.anywhere(
                "this use of property()",
                "Give it a variable of the FROM clause and a name, as in property(p, 'color').");
    }

    /** @param terms takes the arguments that it compiles */
    private static Expr call(String name, SqmFunction<?> function, List<TypedExpr> terms, Scope scope) {
        List<? extends SqmTypedNode<?>> arguments = function.getArguments();
        if (name.equals("cast") || name.equals("str")) {
            terms.add(Expressions.of(arguments.get(0), null, scope));
            return cast(terms.get(0), function, scope);
        }
        if (name.equals("ordinal") || name.equals("string")) {
            return ofEnum(name, Expressions.of(arguments.get(0), null, scope), scope);
        }
        if (NOW.matcher(name).matches()) {
            return castTo(resultType(name, function), new Expr.Now(), scope);
        }
        ScalarFunction scalar = Functions.find(name);
        if (scalar == null) {
            // Hibernate takes any name for that of a function in the database.
            boolean known = scope.compilation
                                    .factory
                                    .getQueryEngine()
                                    .getSqmFunctionRegistry()
                                    .findFunctionDescriptor(name)
                            != null
                    || SqlEngine.hasFunction(name);
            throw known
                    ? Unsupported.construct("the function " + name + "()")
                    : Unsupported.anywhere(
                            "the function " + name + "()",
                            "Neither Hibernate nor the SQL engine has it; select its arguments and compute it in Java.");
        }
        List<Expr> operands = new ArrayList<>();
        for (SqmTypedNode<?> argument : arguments) {
            TypedExpr term = Expressions.of(argument, null, scope);
            terms.add(term);
            boolean inUtc = term.javaType() == Instant.class && ON_THE_CLOCK.contains(name);
            operands.add(inUtc || name.equals("concat") ? asShown(term) : term.expr());
        }
        boolean locates = name.equals("locate") || name.equals("position");
        return new Expr.Call(
                locates ? Functions.locate(TypedExpr.commonFolding(terms).collation()) : scalar, List.copyOf(operands));
    }

    /** A float is stored as a double, which has more digits to show, and an instant shows its time in UTC. */
    private static Expr asShown(TypedExpr term) {
        Class<?> type = term.javaType();
        return (type == Float.class || type == Instant.class)
                ? Expr.call(type == Float.class ? "float" : "utc", term.expr())
                : term.expr();
    }

    private static Expr ofEnum(String name, TypedExpr term, Scope scope) {
        BasicCodec codec = ((ValueModel.Basic) scope.compilation.types.modelOf(term)).codec();
        @SuppressWarnings("EnumOrdinal") // the query asks for the ordinal
        ScalarFunction.Body body = stored -> {
            Enum<?> constant = (Enum<?>) requireNonNull(codec.toDomain().apply(stored.get(0)));
            return name.equals("string") ? constant.name() : (Object) (long) constant.ordinal();
        };
        return new Expr.Call(new ScalarFunction(name, true, body), List.of(term.expr()));
    }

    private static Expr castTo(Class<?> javaType, Expr value, Scope scope) {
        BasicCodec codec = scope.compilation.types.of(javaType).codec();
        ScalarFunction cast =
                new ScalarFunction("cast to " + javaType.getName(), true, a -> Types.fit(codec, javaType, a.get(0)));
        return new Expr.Call(cast, List.of(value));
    }

    private static Expr cast(TypedExpr value, SqmFunction<?> function, Scope scope) {
        Class<?> javaType = Types.javaType(function);
        if (value.javaType() == Boolean.class && Predicates.isConverted(value)) {
            Expr truth = castTo(javaType, Predicates.isTrue(value), scope);
            return javaType == String.class ? Expr.call("lower", truth) : truth;
        }
        Expr operand = value.model() instanceof ValueModel.Reference reference
                ? new Expr.Id(value.expr(), reference.target().kind())
                : javaType == String.class ? asShown(value) : value.expr();
        Expr cast = castTo(javaType, operand, scope);
        if (function.getArguments().get(function.getArguments().size() - 1) instanceof SqmCastTarget<?> target) {
            if (javaType == BigDecimal.class) {
                return Expr.call("round", cast, new Constant((long)
                        Objects.requireNonNullElse(target.getScale(), DEFAULT_SCALE)));
            }
            Long length = javaType == Character.class
                    ? Long.valueOf(1)
                    : javaType == String.class || javaType == byte[].class ? target.getLength() : null;
            return length == null ? cast : Expr.call("left", cast, new Constant(length));
        }
        return cast;
    }
}
