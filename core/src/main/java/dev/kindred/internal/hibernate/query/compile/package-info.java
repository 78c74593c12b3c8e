/**
 * Compiles Hibernate's semantic query model, which both JPQL and Criteria produce, into plans. What it cannot compile
 * it refuses by name. It needs no session, so one result serves every run of a query.
 */
@NullMarked
package dev.kindred.internal.hibernate.query.compile;

import org.jspecify.annotations.NullMarked;
