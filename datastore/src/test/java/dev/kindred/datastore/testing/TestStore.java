package dev.kindred.datastore.testing;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.engine.StoreUrls;
import dev.kindred.datastore.spi.Range;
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

    public Store openRaw() {
        return StoreUrls.open(url, SETTINGS);
    }

    /** The key, in hex, of every row but the catalog's and the id counters. A file store must be closed first. */
    public List<String> dataRows() {
        try (Store store = openRaw();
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
