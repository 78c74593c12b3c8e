package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A transaction's deletes whose descendants have yet to be looked for. Waiting lets a run of deletes share one scan. */
final class Cascades {
    private final Map<Key, Subtree> pending = new LinkedHashMap<>();

    void addOwned(Key top) {
        pending.putIfAbsent(top, new Subtree(top, true));
    }

    void addAll(Key top) {
        pending.put(top, new Subtree(top, false));
    }

    /** Adds the deletes of the descendants, both stored and written, to the transaction's writes. */
    void resolve(View view, ReadSet reads, WriteBuffer writes) {
        if (pending.isEmpty()) {
            return;
        }
        if (pending.size() == 1) {
            view.expectTree(pending.keySet().iterator().next());
        }
        Catalog catalog = view.exactCatalog();
        List<Subtree> tops = new ArrayList<>();
        for (Subtree subtree : pending.values()) {
            if (!subtree.isPossible(catalog)) {
                reads.noteImpossible(subtree);
            } else if (!isTakenAlready(subtree, catalog)) {
                tops.add(subtree);
            }
        }
        Subtree.readAll(tops, view);

        for (Subtree subtree : tops) {
            reads.add(subtree);
            for (StoredEntity stored : subtree.found()) {
                reads.remember(stored);
                writes.add(stored.key(), null, Write.Expectation.NOTHING);
            }
            for (Entity written : writes.overlay(Query.anyKind().under(subtree.ancestor()), catalog)
                    .entities()
                    .given(entity -> true)) {
                if (subtree.takes(written.key(), catalog)) {
                    writes.add(written.key(), null, Write.Expectation.NOTHING);
                }
            }
        }
        // Only now, so that a cascade that was refused midway fails the commit as well.
        pending.clear();
    }

    private boolean isTakenAlready(Subtree subtree, Catalog catalog) {
        Subtree above = pending.get(subtree.ancestor().parent());
        return above != null && above.covers(subtree, catalog);
    }
}
