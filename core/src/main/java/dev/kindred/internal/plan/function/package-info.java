/**
 * Operations on stored values with the meaning that they have in SQL: comparison, arithmetic, casts and the scalar
 * functions. Nothing here reads the datastore.
 */
@NullMarked
package dev.kindred.internal.plan.function;

import org.jspecify.annotations.NullMarked;
