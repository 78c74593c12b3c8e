package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Comparison;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Folding;
import dev.kindred.internal.plan.Subquery;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.hibernate.query.sqm.BinaryArithmeticOperator;
import org.hibernate.query.sqm.DiscriminatorSqmPath;
import org.hibernate.query.sqm.UnaryArithmeticOperator;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.domain.SqmElementAggregateFunction;
import org.hibernate.query.sqm.tree.domain.SqmFunctionPath;
import org.hibernate.query.sqm.tree.domain.SqmIndexAggregateFunction;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.expression.AsWrapperSqmExpression;
import org.hibernate.query.sqm.tree.expression.SqmBinaryArithmetic;
import org.hibernate.query.sqm.tree.expression.SqmByUnit;
import org.hibernate.query.sqm.tree.expression.SqmCaseSearched;
import org.hibernate.query.sqm.tree.expression.SqmCaseSimple;
import org.hibernate.query.sqm.tree.expression.SqmCoalesce;
import org.hibernate.query.sqm.tree.expression.SqmCollectionSize;
import org.hibernate.query.sqm.tree.expression.SqmDurationUnit;
import org.hibernate.query.sqm.tree.expression.SqmExpression;
import org.hibernate.query.sqm.tree.expression.SqmExtractUnit;
import org.hibernate.query.sqm.tree.expression.SqmFieldLiteral;
import org.hibernate.query.sqm.tree.expression.SqmFunction;
import org.hibernate.query.sqm.tree.expression.SqmJpaCriteriaParameterWrapper;
import org.hibernate.query.sqm.tree.expression.SqmLiteral;
import org.hibernate.query.sqm.tree.expression.SqmLiteralEmbeddableType;
import org.hibernate.query.sqm.tree.expression.SqmLiteralEntityType;
import org.hibernate.query.sqm.tree.expression.SqmOver;
import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.hibernate.query.sqm.tree.expression.SqmParameterizedEntityType;
import org.hibernate.query.sqm.tree.expression.SqmSummarization;
import org.hibernate.query.sqm.tree.expression.SqmToDuration;
import org.hibernate.query.sqm.tree.expression.SqmTrimSpecification;
import org.hibernate.query.sqm.tree.expression.SqmTuple;
import org.hibernate.query.sqm.tree.expression.SqmUnaryOperation;
import org.hibernate.query.sqm.tree.expression.ValueBindJpaCriteriaParameter;
import org.hibernate.query.sqm.tree.predicate.SqmPredicate;
import org.hibernate.query.sqm.tree.select.SqmSubQuery;
import org.jspecify.annotations.Nullable;

/** Compiles expressions other than predicates and function calls. */
final class Expressions {
    private Expressions() {}

    static Expr expr(SqmTypedNode<?> node, Scope scope) {
        return of(node, null, scope).expr();
    }

    /** @param like what the expression is compared with or assigned to, which types its literals and parameters */
    static TypedExpr of(SqmTypedNode<?> node, @Nullable TypedExpr like, Scope scope) {
        if (node instanceof SqmParameter<?> parameter) {
            return parameter(parameter, like, false, scope);
        }
        if (node instanceof SqmLiteral<?> literal) {
            return Literals.of(literal, like, scope);
        }
        if (node instanceof SqmFieldLiteral<?> literal) {
            return Literals.of(literal.getValue(), node, like, scope);
        }
        if (node instanceof SqmLiteralEntityType<?> literal) {
            ClassModel type = scope.compilation.model(literal.getNodeType());
            return new TypedExpr(new Constant(type.name()), Types.classOf(type.kind()), Class.class);
        }
        if (node instanceof SqmLiteralEmbeddableType<?> literal) {
            Class<?> type = literal.getEmbeddableDomainType().getJavaType();
            // Hibernate also gives a literal for the type of an embeddable without subclasses.
            ValueModel.Basic classes = like != null && like.model() instanceof ValueModel.Basic known
                    ? known
                    : new ValueModel.Basic(
                            BasicCodec.of(String.class, given -> ((Class<?>) given).getName(), name -> type), null);
            return new TypedExpr(new Constant(classes.codec().toStored().apply(type)), classes, Class.class);
        }
        if (node instanceof SqmParameterizedEntityType<?> type) {
            return of(type.getDiscriminatorSource(), like, scope);
        }
        if (node instanceof SqmElementAggregateFunction
                || node instanceof SqmIndexAggregateFunction
                || node instanceof SqmCollectionSize) {
            return CollectionExpressions.aggregate(node, scope);
        }
        if (node instanceof SqmFunctionPath<?> path) {
            return of(path.getFunction(), like, scope);
        }
        if (node instanceof SqmPath<?> path) {
            return Paths.term(
                    ForeignKeys.joinedIfRestricted(path, Paths.resolve(path, scope), scope),
                    path instanceof DiscriminatorSqmPath ? Class.class : Types.javaType(path),
                    scope);
        }
        if (node instanceof SqmPredicate predicate) {
            return new TypedExpr(Predicates.of(predicate, scope), null, Boolean.class);
        }
        if (node instanceof SqmFunction<?> function) {
            return ParentCalls.isCall(function)
                    ? ParentCalls.of(function, scope)
                    : FunctionCalls.of(function, like, scope);
        }
        if (node instanceof SqmSubQuery<?> subquery) {
            return subquery(subquery, Subquery.Use.SCALAR, scope);
        }
        if (node instanceof SqmCoalesce<?> coalesce) {
            return oneOf(coalesce.getArguments(), node, like, scope, Expr.Coalesce::new);
        }
        if (node instanceof SqmCaseSearched || node instanceof SqmCaseSimple) {
            return choice(node, like, scope);
        }
        if (node instanceof SqmTuple<?> tuple) {
            TypedExpr items = TypedExpr.tuple(tuple.getGroupedExpressions().stream()
                    .map(part -> of(part, null, scope))
                    .toList());
            return new TypedExpr(items.expr(), null, Types.javaType(node), items.folding());
        }
        if (node instanceof AsWrapperSqmExpression<?> wrapper) {
            TypedExpr wrapped = of(wrapper.getExpression(), like, scope);
            return new TypedExpr(wrapped.expr(), null, Types.javaType(node), wrapped.folding());
        }
        return new TypedExpr(computed(node, scope), null, Types.javaType(node));
    }

    private static Expr computed(SqmTypedNode<?> node, Scope scope) {
        if (node instanceof SqmBinaryArithmetic<?> arithmetic) {
            return arithmetic(arithmetic, scope);
        }
        if (node instanceof SqmUnaryOperation<?> unary) {
            Expr operand = expr(unary.getOperand(), scope);
            return unary.getOperation() == UnaryArithmeticOperator.UNARY_MINUS ? Expr.call("negate", operand) : operand;
        }

        if (node instanceof SqmToDuration<?> duration) {
            return Expr.call("duration", expr(duration.getUnit(), scope), expr(duration.getMagnitude(), scope));
        }
        if (node instanceof SqmByUnit by) {
            Expr unit = expr(by.getUnit(), scope);
            Expr duration = expr(by.getDuration(), scope);
            return by.getDuration() instanceof SqmBinaryArithmetic<?> difference
                            && !Types.javaType(difference.getRightHandOperand()).equals(Duration.class)
                            && difference.getOperator() == BinaryArithmeticOperator.SUBTRACT
                    ? Expr.call(
                            "timestampdiff",
                            unit,
                            duration.operands().get(1),
                            duration.operands().get(0))
                    : Expr.call("by", unit, duration);
        }
        if (node instanceof SqmOver) {
            throw Unsupported.construct("window functions (OVER)");
        }
        if (node instanceof SqmSummarization) {
            throw Unsupported.construct("ROLLUP and CUBE");
        }
        return new Constant(keyword(node).name().toLowerCase(Locale.ROOT));
    }

    private static Enum<?> keyword(SqmTypedNode<?> node) {
        if (node instanceof SqmExtractUnit<?> unit) {
            return unit.getUnit();
        }
        if (node instanceof SqmDurationUnit<?> unit) {
            return unit.getUnit();
        }
        if (node instanceof SqmTrimSpecification trim) {
            return trim.getSpecification();
        }
        throw Unsupported.node(node);
    }

    private static Expr arithmetic(SqmBinaryArithmetic<?> node, Scope scope) {
        Expr left = expr(node.getLeftHandOperand(), scope);
        BinaryArithmeticOperator operator = node.getOperator();
        boolean subtracts = operator == BinaryArithmeticOperator.SUBTRACT;
        // A month has no fixed length, so it is added to the date rather than turned into a duration.
        if (node.getRightHandOperand() instanceof SqmToDuration<?> amount
                && (subtracts || operator == BinaryArithmeticOperator.ADD)) {
            Expr magnitude = expr(amount.getMagnitude(), scope);
            return Expr.call(
                    "timestampadd",
                    expr(amount.getUnit(), scope),
                    subtracts ? Expr.call("negate", magnitude) : magnitude,
                    left);
        }
        String name = switch (operator) {
            case ADD, SUBTRACT, MULTIPLY -> String.valueOf(operator.getOperatorSqlText());
            case MODULO -> "mod";
            case DIVIDE, DIVIDE_PORTABLE, QUOT ->
                List.of(Double.class, Float.class, BigDecimal.class).contains(Types.javaType(node)) ? "ratio" : "/";
        };
        return Expr.call(name, left, expr(node.getRightHandOperand(), scope));
    }

    static TypedExpr parameter(SqmExpression<?> parameter, @Nullable TypedExpr like, boolean listed, Scope scope) {
        List<ParameterUse> uses = scope.compilation.parameters;
        uses.add(new ParameterUse(parameter, like, listed));
        Expr expr = new Expr.Parameter(uses.size() - 1);
        return like != null && like.model() != null
                ? new TypedExpr(expr, like.model(), like.javaType(), Folding.none())
                : new TypedExpr(expr, null, javaType(parameter));
    }

    /** Hibernate gives no type to an enum that a Criteria query passes as a value. */
    private static Class<?> javaType(SqmExpression<?> parameter) {
        Object declared = parameter instanceof SqmJpaCriteriaParameterWrapper<?> wrapper
                ? wrapper.getJpaCriteriaParameter()
                : parameter;
        return declared instanceof ValueBindJpaCriteriaParameter<?> bound
                        && bound.getValue() instanceof Enum<?> constant
                ? constant.getDeclaringClass()
                : Types.javaType(parameter);
    }

    static TypedExpr subquery(SqmSubQuery<?> subquery, Subquery.Use use, Scope scope) {
        Selects.QueryPart part = Selects.nested(subquery.getQueryPart(), scope);
        Expr expr = new Subquery(use, part.plan());
        return part.outputs().size() == 1
                ? part.outputs().get(0).with(expr)
                : TypedExpr.plain(expr).comparedBy(TypedExpr.foldingOfTuple(part.outputs()));
    }

    /** Whether it takes its type from what it is used with. */
    static boolean isUntyped(SqmTypedNode<?> node) {
        return node instanceof SqmParameter
                || node instanceof SqmLiteral
                || node instanceof SqmFieldLiteral
                || node instanceof SqmParameterizedEntityType
                || node instanceof SqmLiteralEmbeddableType
                || (node instanceof SqmCaseSimple<?, ?> simple
                        && simple.getWhenFragments().stream().allMatch(when -> isUntyped(when.getResult())))
                || (node instanceof SqmCaseSearched<?> choice
                        && choice.getWhenFragments().stream().allMatch(when -> isUntyped(when.getResult())));
    }

    /** Compiles expressions that have one type, the typed ones first. */
    static List<TypedExpr> alike(List<? extends SqmTypedNode<?>> nodes, @Nullable TypedExpr like, Scope scope) {
        TypedExpr[] terms = new TypedExpr[nodes.size()];
        TypedExpr typed = null;
        for (int i = 0; i < terms.length; i++) {
            if (!isUntyped(nodes.get(i))) {
                terms[i] = of(nodes.get(i), typed != null ? typed : like, scope);
                typed = typed == null || typed.model() == null ? terms[i] : typed;
            }
        }
        for (int i = 0; i < terms.length; i++) {
            terms[i] = terms[i] != null ? terms[i] : of(nodes.get(i), typed != null ? typed : like, scope);
        }
        return List.of(terms);
    }

    /** An expression that gives the value of one of its operands, and so converts as they do. */
    static TypedExpr oneOf(
            List<? extends SqmTypedNode<?>> operands,
            SqmTypedNode<?> node,
            @Nullable TypedExpr like,
            Scope scope,
            Function<List<Expr>, Expr> combine) {
        return oneOf(operands, node, like, scope, (values, folding) -> combine.apply(values));
    }

    /** @param combine is also told how the operands compare */
    static TypedExpr oneOf(
            List<? extends SqmTypedNode<?>> operands,
            SqmTypedNode<?> node,
            @Nullable TypedExpr like,
            Scope scope,
            BiFunction<List<Expr>, Folding, Expr> combine) {
        List<TypedExpr> terms = alike(operands, like, scope);
        Folding folding = TypedExpr.commonFolding(terms);
        Expr expr = combine.apply(terms.stream().map(TypedExpr::expr).toList(), folding);
        Class<?> javaType = Types.javaType(node);
        for (TypedExpr term : terms) {
            boolean fits =
                    javaType == Object.class || term.javaType() == javaType || !Number.class.isAssignableFrom(javaType);
            if (term.model() != null && fits) {
                return term.with(expr).comparedBy(folding);
            }
        }
        return new TypedExpr(
                expr,
                null,
                javaType.isAssignableFrom(terms.get(0).javaType())
                        ? terms.get(0).javaType()
                        : javaType,
                folding);
    }

    private static TypedExpr choice(SqmTypedNode<?> node, @Nullable TypedExpr like, Scope scope) {
        List<Expr> conditions = new ArrayList<>();
        List<SqmExpression<?>> results = new ArrayList<>();
        SqmExpression<?> otherwise;
        if (node instanceof SqmCaseSimple<?, ?> simple) {
            for (var when : simple.getWhenFragments()) {
                conditions.add(Predicates.compare(simple.getFixture(), Comparison.EQUAL, when.getCheckValue(), scope));
                results.add(when.getResult());
            }
            otherwise = simple.getOtherwise();
        } else {
            SqmCaseSearched<?> searched = (SqmCaseSearched<?>) node;
            for (var when : searched.getWhenFragments()) {
                conditions.add(Predicates.of(when.getPredicate(), scope));
                results.add(when.getResult());
            }
            otherwise = searched.getOtherwise();
        }
        if (otherwise != null) {
            results.add(otherwise);
        }
        return oneOf(results, node, like, scope, values -> {
            List<Expr> operands = new ArrayList<>();
            for (int i = 0; i < conditions.size(); i++) {
                operands.addAll(List.of(conditions.get(i), values.get(i)));
            }
            operands.add(values.size() > conditions.size() ? values.get(conditions.size()) : Constant.NULL);
            return new Expr.Case(operands);
        });
    }
}
