/** Queries that read much of a store: their speed beside SQL's, and their memory. */
@NullMarked
package dev.kindred.benchmarks.reports;

import org.jspecify.annotations.NullMarked;
