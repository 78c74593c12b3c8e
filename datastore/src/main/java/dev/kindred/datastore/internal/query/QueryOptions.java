package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Settings;

/** What a query's plan and run depend on, besides the query and the store. */
public record QueryOptions(Mode mode, Settings settings, PlanCache plans) {}
