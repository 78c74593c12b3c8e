package dev.kindred.datastore;

/**
 * The options and outcomes of loading a file, as {@link Backup#restore} does.
 */
public final class BulkLoad {

    private BulkLoad() {}

    /**
     * How to load.
     *
     * @param overwrite whether to replace a stored entity that differs, rather than to fail
     * @param dryRun whether only to check and count
     */
    public record Options(boolean overwrite, boolean dryRun) {
        public static final Options DEFAULTS = new Options(false, false);
    }

    /**
     * What a load did, or would do.
     *
     * @param unchanged the entities that the store held already
     */
    public record Report(long stored, long unchanged) {}

    /** The store refused an entity, or failed. The message says on which line, and what was stored before. */
    public static final class Failure extends DatastoreException {
        private static final long serialVersionUID = 1;

        private final long line;
        private final long lastLine;

        /** A line is 0 where there is none to name. */
        public Failure(long line, long stored, long lastLine, RuntimeException cause) {
            super(
                    (line == 0 ? "" : "Line " + line + ": ") + cause.getMessage() + " "
                            + outcome(stored, lastLine, cause),
                    cause);
            this.line = line;
            this.lastLine = lastLine;
        }

        private static String outcome(long stored, long lastLine, RuntimeException cause) {
            if (cause instanceof UnknownOutcomeException) {
                return "That concerns the entities after line " + lastLine + "; " + stored + " were stored up to it.";
            }
            return stored == 0
                    ? "Nothing was stored."
                    : stored + " entities were stored, up to and including line " + lastLine + ".";
        }

        /** The line of the entity that was refused, or 0. */
        public long line() {
            return line;
        }

        /** The line of the last entity that is in the store, or 0. */
        public long lastLine() {
            return lastLine;
        }
    }
}
