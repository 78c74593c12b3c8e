package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot, read as entities. It assumes the process's latest catalog, which is enough to read by key, and checks
 * that against the snapshot only where the answer depends on it.
 */
public final class View implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    /** A scan of more ranges than this is not about one entity. */
    private static final int FEW = 8;

    private static final int PAGE_OF_HEADS = 500;

    private final Catalogs catalogs;
    private final Snapshot snapshot;
    private final Cleaner.@Nullable Cleanable release;
    private final @Nullable ReadAhead readAhead;
    private final long begun = System.nanoTime();
    private final boolean catalogIsTrusted;
    private Prefetcher.@Nullable Prediction prediction;
    private @Nullable KindDecoder decoder;
    private Catalog catalog;
    private boolean catalogIsExact;
    private boolean closed;

    /** @param catalog one that was known before the snapshot was asked for */
    View(Catalogs catalogs, Catalog catalog, Snapshot snapshot) {
        this(catalogs, catalog, snapshot, snapshot.readAhead());
    }

    View(Catalogs catalogs, Catalog catalog, Snapshot snapshot, @Nullable ReadAhead readAhead) {
        this.catalogs = catalogs;
        this.snapshot = snapshot;
        this.readAhead = readAhead;
        this.catalogIsTrusted = catalogs.isTrustedAt(begun);
        this.catalog = catalog;
        // An abandoned transaction or stream must not keep its connection.
        this.release = snapshot.mayBeAbandoned() ? null : CLEANER.register(this, snapshot::close);
    }

    /** Says that a plan rests on another catalog than the snapshot's. The view has the right one by now. */
    public static final class StaleCatalog extends RuntimeException {
        private static final long serialVersionUID = 1;

        StaleCatalog() {
            super(null, null, false, false);
        }
    }

    public Snapshot snapshot() {
        if (closed) {
            throw new IllegalStateException("The transaction or query has ended. Read its results before that.");
        }
        return snapshot;
    }

    /** The catalog that the snapshot probably holds. */
    public Catalog catalog() {
        return catalog;
    }

    /** The catalog that the snapshot does hold. */
    public Catalog exactCatalog() {
        if (!catalogIsExact) {
            adopt(snapshot().get(Layout.catalogVersion()));
        }
        return catalog;
    }

    private void adopt(byte @Nullable [] versionRow) {
        long version = CatalogRows.versionIn(versionRow);
        if (version != catalog.version()) {
            Catalog assumed = catalog;
            Catalog latest = catalogs.latest();
            catalog = version == latest.version() ? latest : CatalogRows.read(snapshot());
            if (version < assumed.version()) {
                catalogs.rewind(assumed, catalog);
            }
            catalogs.offer(catalog);
        }
        catalogIsExact = true;
        catalogs.confirm(begun);
    }

    /** Scans ranges that were derived from {@code assumed}, and checks that catalog in the same round trip. */
    public List<List<Row>> scanAssuming(Catalog assumed, List<Range> ranges) {
        if (!catalogIsExact && snapshot().countsCheaply()) {
            // Such a store is at hand, and finds a key sooner than a range.
            exactCatalog();
        }
        List<Range> all = ranges;
        if (!catalogIsExact) {
            all = new ArrayList<>(ranges);
            all.add(Range.only(Layout.catalogVersion()));
        }
        List<List<Row>> rows = all.isEmpty() ? List.of() : snapshot().scanAll(all);
        if (!catalogIsExact) {
            List<Row> version = rows.get(ranges.size());
            adopt(version.isEmpty() ? null : version.get(0).value());
        }
        if (assumed.version() != catalog.version()) {
            throw new StaleCatalog();
        }
        if (prediction != null && ranges.size() <= FEW) {
            for (int i = 0; i < ranges.size(); i++) {
                if (rows.get(i).size() < ranges.get(i).limit()) {
                    prediction.noteRead(ranges.get(i).from(), rows.get(i).size());
                }
            }
        }
        return rows.size() == ranges.size() ? rows : rows.subList(0, ranges.size());
    }

    /** Counts a range on the terms of {@link #scanAssuming}. */
    public long countAssuming(Catalog assumed, Range range) {
        Snapshot.Counted counted = snapshot().countAndGet(range, Layout.catalogVersion());
        adopt(counted.value());
        if (assumed.version() != catalog.version()) {
            throw new StaleCatalog();
        }
        return counted.rows();
    }

    /** Reads a range of any length, with one page in memory at a time. */
    public void forEachPage(Range range, int size, Consumer<List<Row>> action) {
        for (Range rest = range.first(size); ; ) {
            List<Row> page = snapshot().scan(rest);
            action.accept(page);
            if (page.size() < size) {
                return;
            }
            rest = rest.atLeast(ByteArrays.next(page.get(size - 1).key()));
        }
    }

    /** The rows of a range, read a page at a time as far as the caller goes. */
    public Iterator<Row> rows(Range range, int size) {
        return new Iterator<>() {
            private @Nullable Range rest = range.first(size);
            private Iterator<Row> page = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                if (!page.hasNext() && rest != null) {
                    List<Row> rows = snapshot().scan(rest);
                    page = rows.iterator();
                    rest = rows.size() < size
                            ? null
                            : rest.atLeast(ByteArrays.next(rows.get(size - 1).key()));
                }
                return page.hasNext();
            }

            @Override
            public Row next() {
                boolean unused = hasNext();
                return page.next();
            }
        };
    }

    /** Reads all entities of a kind in one namespace, in key order. */
    public void forEachEntity(KindInfo kind, String namespace, Consumer<StoredEntity> action) {
        readEntities(kind, namespace, stored -> {
            action.accept(stored);
            return true;
        });
    }

    /** The same for as long as the reader says true. Says whether it took them all. */
    public boolean readEntities(KindInfo kind, String namespace, Predicate<StoredEntity> reader) {
        int number = catalog.namespaceId(namespace);
        byte[] prefix = Layout.entities(number, kind.id());
        for (Iterator<Row> heads = rows(Range.prefixed(prefix), PAGE_OF_HEADS); number != 0 && heads.hasNext(); ) {
            Row head = heads.next();
            if (!reader.test(new StoredEntity(KeyPaths.decode(namespace, head.key(), prefix.length), head.value()))) {
                return false;
            }
        }
        return true;
    }

    /** Null where a read costs too little for hints to pay. */
    public @Nullable ReadAhead readAhead() {
        return readAhead;
    }

    /** Says that an entity is about to be read with all that lies under it. */
    public void expectTree(Key top) {
        if (readAhead != null) {
            readAhead.expect(catalogs.prefetcher.wholeTree(top, catalog));
        }
    }

    /** The stored entity under each key, in order; null where there is none. */
    public List<@Nullable StoredEntity> getAll(List<Key> keys) {
        Prefetcher.Prediction next =
                readAhead != null && keys.size() == 1 ? catalogs.prefetcher.after(keys.get(0), catalog) : null;
        if (next != null) {
            prediction = next;
            requireNonNull(readAhead).expect(next.likely());
        }
        List<byte @Nullable []> heads = rowsOf(keys, Catalog::headRow);
        List<@Nullable StoredEntity> found = new ArrayList<>(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            byte[] head = heads.get(i);
            found.add(head == null ? null : new StoredEntity(keys.get(i), head));
        }
        return found;
    }

    /** The whole key for each id of a located kind, in order; null where there is no such entity. */
    public List<@Nullable Key> locateAll(List<Key> ids) {
        List<byte @Nullable []> parents = rowsOf(ids, Catalog::locatorRow);
        List<@Nullable Key> keys = new ArrayList<>(ids.size());
        for (int i = 0; i < ids.size(); i++) {
            Key id = ids.get(i);
            byte[] parent = parents.get(i);
            keys.add(parent == null ? null : KeyPaths.under(parent, id));
        }
        return keys;
    }

    /** The value of the row that belongs to each key, in order; null where there is none. */
    public List<byte @Nullable []> rowsOf(List<Key> keys, BiFunction<Catalog, Key, byte @Nullable []> rowOf) {
        List<byte[]> rows = new ArrayList<>(keys.size());
        boolean inDefaultNamespace = true;
        for (int i = 0; i < keys.size(); i++) {
            Key key = keys.get(i);
            inDefaultNamespace &= key.namespace().isEmpty();
            byte[] row = rowOf.apply(catalog, key);
            if (row == null && !catalogIsExact) {
                exactCatalog();
                return rowsOf(keys, rowOf);
            }
            // No row has the empty key.
            rows.add(row == null ? ByteArrays.EMPTY : row);
        }
        if (prediction != null && rows.size() == 1) {
            prediction.noteStampRead(rows.get(0));
        }
        if (catalogIsExact || rows.isEmpty() || (inDefaultNamespace && catalogIsTrusted)) {
            return rows.isEmpty() ? List.of() : snapshot().getAll(rows);
        }
        // A namespace may have been dropped or an expiry declared, so the catalog is checked in the same round trip.
        long assumed = catalog.version();
        rows.add(Layout.catalogVersion());
        List<byte @Nullable []> found = snapshot().getAll(rows);
        adopt(found.get(keys.size()));
        return catalog.version() == assumed ? found.subList(0, keys.size()) : rowsOf(keys, rowOf);
    }

    Entity entityOf(Key key, byte[] head) {
        Entity entity = catalogs.decoded.get(key, head, catalog);
        if (entity == null) {
            entity = decode(key, head, name -> true);
            catalogs.decoded.offer(entity, head, catalog);
        }
        return entity;
    }

    /** The entity with at least the properties whose stored names are wanted. */
    public Entity partOf(StoredEntity stored, Predicate<String> wanted) {
        Entity whole = catalogs.decoded.get(stored.key(), stored.head(), catalog);
        return whole != null ? whole : decode(stored.key(), stored.head(), wanted);
    }

    /** Stands for the open store, in what is kept for all of a process's stores together. */
    public Object storeIdentity() {
        return catalogs.identity;
    }

    private Entity decode(Key key, byte[] head, Predicate<String> wanted) {
        if (decoder == null || !decoder.isFor(key.kind(), catalog)) {
            decoder = new KindDecoder(this, key.kind());
        }
        return decoder.decode(key, head, wanted);
    }

    /** Closes this view and commits a batch, on the terms of {@link Store#commit}, through any layer over the store. */
    public boolean closeAndCommit(Batch batch, @Nullable Store layer) {
        try {
            return (layer != null ? layer : catalogs.store()).commitAfter(snapshot(), batch);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        closed = true;
        if (release != null) {
            release.clean();
        } else {
            snapshot.close();
        }
    }
}
