package dev.kindred.cli.internal.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query in SQL.
 *
 * @param parameters the value of each question mark
 * @param mode the value of {@code kindred.sql_mode}
 * @param limit the most rows to give; 0 for all
 * @param timeoutSeconds 0 for {@link #DEFAULT_TIMEOUT_SECONDS}
 */
public record SqlRequest(
        String sql,
        @Nullable List<@Nullable Object> parameters,
        @Nullable String namespace,
        @Nullable String mode,
        int limit,
        int timeoutSeconds) {
    public static final int DEFAULT_TIMEOUT_SECONDS = 300;

    /** Takes a query's results. A value is null, a boolean, a number, text, or a list of those. */
    public interface Results {
        void columns(List<String> names);

        void row(List<@Nullable Object> values);
    }
}
