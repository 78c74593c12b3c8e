package dev.kindred.internal.hibernate.query.compile;

import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.jspecify.annotations.Nullable;

/**
 * One place where a parameter stands.
 *
 * @param like what it is compared with or assigned to, which says how to store its value
 * @param listed whether it stands in an IN, where a collection means its elements
 */
public record ParameterUse(
        SqmParameter<?> parameter, @Nullable Term like, boolean listed) {}
