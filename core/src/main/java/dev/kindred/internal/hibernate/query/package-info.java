/**
 * Runs JPQL and Criteria statements. Hibernate parses them and binds their parameters; where it would make SQL and
 * send it, the classes here compile a plan, run it, and turn its rows into managed results.
 */
@NullMarked
package dev.kindred.internal.hibernate.query;

import org.jspecify.annotations.NullMarked;
