/**
 * Relational queries over the datastore. A {@link dev.kindred.internal.plan.Select} says what is asked; the {@link
 * dev.kindred.internal.plan.Planner} turns it into a chain of steps, which push what they can into datastore queries.
 *
 * <p>A row is an array with a slot for each entity, collection element and aggregate of the whole statement, so a
 * subquery sees its outer query's row. Plans are immutable; what one execution needs lies in its {@link
 * dev.kindred.internal.plan.ExecutionState}. Nothing here uses Hibernate.
 */
@NullMarked
package dev.kindred.internal.plan;

import org.jspecify.annotations.NullMarked;
