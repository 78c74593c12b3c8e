package dev.kindred.datastore.testing;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.engine.StoreUrls;
import dev.kindred.datastore.internal.journal.JournalSwitch;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;

/** The URL of a store that exists for one test. */
public record TestStore(String url, Closeable cleanUp) implements AutoCloseable {
    /** Tests that are not about durability do without the wait for the disk. */
    public static final Settings SETTINGS = Settings.DEFAULTS.withSync(false);

    public Datastore open() {
        return Datastore.open(url, SETTINGS);
    }

    /** A MySQL URL of one host, as that of a driver that may fail over: {@code mariadb:sequential}, for one. */
    public static String withFailover(String url, String scheme) {
        return url.replaceFirst("jdbc:mysql://([^/]+)", "jdbc:" + scheme + "://$1,$1");
    }

    /** Makes this new store one that commits directly, as a store from before the journal does. */
    public TestStore direct() {
        try (Store store = openRaw()) {
            if (store.suitsJournal()) {
                Batch batch;
                try (Snapshot table = store.briefSnapshot()) {
                    batch = Catalogs.recordMode(table, false);
                }
                store.commit(batch);
            }
        }
        return this;
    }

    public Store openRaw() {
        return StoreUrls.open(url, SETTINGS);
    }

    /** The rows as a datastore sees them: through the journal, if there is one. */
    public Store openRows() {
        return JournalSwitch.over(openRaw(), SETTINGS.withBackgroundWrites(false), Catalogs::recordMode);
    }

    /** The whole table from one snapshot, the journal's rows included. */
    public List<Row> dump() {
        try (Store store = openRaw()) {
            return store.readOnce(List.of(Range.between(ByteArrays.EMPTY, new byte[] {-1, -1})))
                    .get(0);
        }
    }

    /** Replaces the whole table at once. */
    public void restore(List<Row> rows) {
        try (Store store = openRaw()) {
            Batch batch = new Batch().deleteRange(Range.between(ByteArrays.EMPTY, new byte[] {-1, -1}));
            rows.forEach(row -> batch.put(row.key(), row.value()));
            for (int attempt = 1; !store.commit(batch); attempt++) {
                Retry.pause(attempt);
            }
        }
    }

    /** The key, in hex, of every row but the catalog's and the id counters. A file store must be closed first. */
    public List<String> dataRows() {
        try (Store store = openRows();
                Snapshot snapshot = store.snapshot()) {
            return snapshot.scan(Range.between(new byte[] {1}, new byte[] {-1, -1})).stream()
                    .map(row -> HexFormat.of().formatHex(row.key()))
                    .toList();
        }
    }

    @Override
    public void close() {
        try {
            cleanUp.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
