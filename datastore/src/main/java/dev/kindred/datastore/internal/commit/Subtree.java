package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.query.RepeatableRead;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The descendants that a delete takes along: all of them, or those that the deleted entity owns. */
public final class Subtree implements RepeatableRead {
    private static final int PAGE = 1_000;

    private final Key top;
    private final boolean ownedOnly;
    private final List<StoredEntity> found = new ArrayList<>();

    public Subtree(Key top, boolean ownedOnly) {
        this.top = top;
        this.ownedOnly = ownedOnly;
    }

    public List<StoredEntity> found() {
        return found;
    }

    public boolean takes(Key key, Catalog catalog) {
        if (key.depth() <= top.depth() || !key.isWithin(top)) {
            return false;
        }
        for (Key below = key; ownedOnly && below.depth() > top.depth(); below = requireNonNull(below.parent())) {
            if (!catalog.owns(requireNonNull(below.parent()).kind(), below.kind())) {
                return false;
            }
        }
        return true;
    }

    /** Whether this takes all that a subtree further down does. */
    public boolean covers(Subtree lower, Catalog catalog) {
        return (!ownedOnly || lower.ownedOnly) && takes(lower.top, catalog);
    }

    /** Whether the catalog allows for any such descendant. */
    public boolean isPossible(Catalog catalog) {
        for (KindInfo kind : catalog.kinds().values()) {
            if (kind.owners().contains(top.kind())) {
                return true;
            }
        }
        return !ownedOnly;
    }

    private record Scan(Subtree subtree, int pathOffset, Range range) {}

    /** Reads several subtrees together, a page of each kind in each round trip. */
    public static void readAll(List<Subtree> subtrees, View view) {
        try {
            readAll(subtrees, view, view.catalog());
        } catch (View.StaleCatalog e) {
            readAll(subtrees, view, view.catalog());
        }
    }

    private static void readAll(List<Subtree> subtrees, View view, Catalog catalog) {
        List<Scan> scans = new ArrayList<>();
        long entities = 0;
        long bytes = 0;
        for (Subtree subtree : subtrees) {
            int namespace = catalog.namespaceId(subtree.top.namespace());
            for (KindInfo kind : catalog.kindsUnder(subtree.top.kind())) {
                if (namespace != 0 && (!subtree.ownedOnly || !kind.owners().isEmpty())) {
                    Range range = Range.prefixed(Layout.entity(namespace, kind.id(), subtree.top));
                    scans.add(new Scan(subtree, Layout.entities(namespace, kind.id()).length, range.first(PAGE)));
                }
            }
        }
        do {
            List<List<Row>> pages =
                    view.scanAssuming(catalog, scans.stream().map(Scan::range).toList());
            List<Scan> unfinished = new ArrayList<>();
            for (int i = 0; i < scans.size(); i++) {
                Scan scan = scans.get(i);
                for (Row row : pages.get(i)) {
                    Key key = KeyPaths.decode(scan.subtree.top.namespace(), row.key(), scan.pathOffset);
                    if (scan.subtree.takes(key, catalog)) {
                        scan.subtree.found.add(new StoredEntity(key, row.value()));
                        TransactionSize.checkCascade(++entities, bytes += row.value().length, scan.subtree.top);
                    }
                }
                if (pages.get(i).size() == PAGE) {
                    byte[] after = ByteArrays.next(pages.get(i).get(PAGE - 1).key());
                    unfinished.add(new Scan(scan.subtree, scan.pathOffset, scan.range.atLeast(after)));
                }
            }
            scans = unfinished;
        } while (!scans.isEmpty());
    }

    @Override
    public Key ancestor() {
        return top;
    }

    @Override
    public boolean includesAncestor() {
        return false;
    }

    @Override
    public boolean isSameIn(View later) {
        Subtree again = new Subtree(top, ownedOnly);
        readAll(List.of(again), later);
        return again.keys().equals(keys());
    }

    @Override
    public @Nullable Query query() {
        return null;
    }

    private Set<Key> keys() {
        return found.stream().map(StoredEntity::key).collect(Collectors.toSet());
    }
}
