package dev.kindred.internal.hibernate.tables;

import dev.kindred.TableCopy;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells a listener how far a copy has come, and the log every few seconds. */
final class CopyProgress {
    static final System.Logger LOG = System.getLogger("dev.kindred.TableCopy");
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private final Consumer<TableCopy.Progress> listener;
    private long logged = System.nanoTime();

    CopyProgress(Consumer<TableCopy.Progress> listener) {
        this.listener = listener;
    }

    void note(String work, CopiedTable table, long rows) {
        listener.accept(new TableCopy.Progress(table.name(), rows));
        log(() -> "%s %s: %,d rows so far".formatted(work, table.name(), rows));
    }

    void log(Supplier<String> message) {
        if (System.nanoTime() - logged > PAUSE_NANOS) {
            logged = System.nanoTime();
            LOG.log(System.Logger.Level.INFO, message);
        }
    }
}
