package dev.kindred;

import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options and outcome of {@link Kindred#importTables} and {@link Kindred#exportTables}. */
public final class TableCopy {
    private TableCopy() {}
    /** How to copy.
     *
     * @param anyway whether to go on despite findings that would {@linkplain Finding#stops stop} the import
     * @param progress hears from the copy at least once for each table, and after each batch of rows
     * @param tenant whose tables they are, in a unit that has a namespace for each tenant */
    public record Options(
            boolean anyway,
            Consumer<Progress> progress,
            @Nullable String tenant) {
        public static final Options DEFAULTS = new Options(false, progress -> {}, null);

        public Options withAnyway(boolean value) {
            return new Options(value, progress, tenant);
        }

        public Options withProgress(Consumer<Progress> listener) {
            return new Options(anyway, listener, tenant);
        }

        public Options withTenant(String identifier) {
            return new Options(anyway, progress, identifier);
        }
    }
    /** How many of a table's rows this run has been through so far. */
    public record Progress(String table, long rows) {}
    /** Something that a table's definition has, and the mapping lacks.
     *
     * @param remedy what to add to the mapping or to change
     * @param stops whether results would change, or data be lost, without that */
    public record Finding(String table, String problem, String remedy, boolean stops) {
        @Override
        public String toString() {
            return table + ": " + problem + ". " + remedy;
        }
    }
    /** What was copied.
     *
     * @param rows how many each table has, all of which were found on both sides
     * @param renames after an import, the statements that take the old tables out of the application's sight */
    public record Report(Map<String, Long> rows, List<Finding> findings, List<String> renames) {}
    /** The import has not begun, and nothing was changed. The message lists the findings. */
    public static final class Stopped extends PersistenceException {
        private static final long serialVersionUID = 1;
        private final transient List<Finding> findings;

        public Stopped(String message, List<Finding> findings) {
            super(message);
            this.findings = List.copyOf(findings);
        }

        public List<Finding> findings() {
            return findings;
        }
    }
}
