package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Mode;

/** What a query's plan and run depend on, besides the query and the store. */
public record QueryOptions(Mode mode, int maxRowsInMemory, PlanCache plans) {}
