package dev.kindred.datastore;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some results of a query, and where the rest begin.
 *
 * @param next the position after these results; null only for a JPA query that had nothing to read
 * @param hasMore whether a result followed when the page was read
 */
public record Page<T>(List<T> items, @Nullable Cursor next, boolean hasMore) {}
