package dev.kindred.datastore;

import dev.kindred.datastore.internal.backup.Batches;
import dev.kindred.datastore.internal.engine.Loading;

/**
 * Stores any number of entities from a file, in order, in transactions of bounded size. One that is stored already and
 * equal is passed over, so a load with complete keys can be repeated after a failure. For one thread.
 */
public final class BulkLoad {
    private final Batches batches;

    private BulkLoad(Datastore datastore, Options options, Batches.Mode mode) {
        this.batches = new Batches(datastore, Loading::begin, options, mode).raising(MapperRules.of(datastore.kinds()));
    }

    public static BulkLoad into(Datastore datastore, Options options) {
        return new BulkLoad(datastore, options, options.dryRun() ? Batches.Mode.CHECK : Batches.Mode.STORE);
    }

    /** A load that stores nothing, and only fails where it would overwrite. It is much quicker than a dry run. */
    public static BulkLoad comparing(Datastore datastore, Options options) {
        return new BulkLoad(datastore, options, Batches.Mode.COMPARE);
    }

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

        private final long lastLine;

        /** A line is 0 where there is none to name. */
        public Failure(long line, long stored, long lastLine, RuntimeException cause) {
            super(
                    (line == 0 ? "" : "Line " + line + ": ") + cause.getMessage() + " "
                            + outcome(stored, lastLine, cause),
                    cause);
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

        /** The line of the last entity that is in the store, or 0. */
        public long lastLine() {
            return lastLine;
        }
    }

    /** Adds an entity, which is stored when its batch is full. Messages name it by its line. */
    public void add(Entity entity, long line) {
        batches.add(entity, line);
    }

    /** Stores what is left. */
    public Report finish() {
        return batches.finish();
    }

    /** The failure to throw if the caller cannot go on: it says what has been stored. */
    public Failure abandoned(RuntimeException cause) {
        return batches.failure(0, cause);
    }
}
