/** Runs SQL on a unit's tables in a session's transaction: native queries, scripts, and a data source for other libraries. */
@NullMarked
package dev.kindred.internal.hibernate.sql;

import org.jspecify.annotations.NullMarked;
