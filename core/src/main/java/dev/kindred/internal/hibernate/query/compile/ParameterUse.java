package dev.kindred.internal.hibernate.query.compile;

import org.hibernate.query.sqm.tree.expression.SqmExpression;
import org.jspecify.annotations.Nullable;

/**
 * One place where a value stands that needs a session to be stored: a parameter, or an entity or embeddable that a
 * Criteria query has as a literal.
 *
 * @param like what it is compared with or assigned to, which says how to store its value
 * @param listed whether it stands in an IN, where a collection means its elements
 */
public record ParameterUse(SqmExpression<?> node, @Nullable TypedExpr like, boolean listed) {}
