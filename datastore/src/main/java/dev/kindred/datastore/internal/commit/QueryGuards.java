package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.datastore.internal.query.RepeatableRead;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queries and subtrees whose results must not have changed when a transaction commits.
 *
 * <p>A read by ancestor is guarded by its group's stamp, which every write below the root replaces. A changed stamp is no
 * conflict yet: the read is repeated, and if it gives the same result, the commit is tried again on the new stamp. A query
 * without an ancestor has no stamp. It is repeated while the commit holds the lock of its whole kind.
 */
public final class QueryGuards {
    private List<RepeatableRead> reads = Collections.emptyList();

    /** The subtrees of deleted entities that were not looked for, since the catalog allowed for none. */
    private List<Subtree> impossible = Collections.emptyList();

    private Map<Key, byte @Nullable []> stamps = Collections.emptyMap();
    private Map<Key, Long> rootVersions = Collections.emptyMap();

    /** How many of the reads come from earlier snapshots, of which the present one's stamps say nothing. */
    private int earlier;

    public void add(RepeatableRead read) {
        reads = Mutable.list(reads);
        reads.add(read);
    }

    public void noteImpossible(Subtree subtree) {
        impossible = Mutable.list(impossible);
        impossible.add(subtree);
    }

    /** Runs work, and gives an action that forgets the queries which it has added. */
    public Runnable revocably(Runnable work) {
        int before = reads.size();
        work.run();
        if (reads.size() == before) {
            return () -> {};
        }
        List<RepeatableRead> added = new ArrayList<>(reads.subList(before, reads.size()));
        added.removeIf(read -> read.query() == null);
        return () -> added.forEach(read -> {
            int index = reads.lastIndexOf(read);
            if (index >= 0) {
                reads.remove(index);
                earlier -= index < earlier ? 1 : 0;
            }
        });
    }

    void noteNewSnapshot() {
        earlier = reads.size();
        stamps.clear();
        rootVersions.clear();
    }

    /** Forgets the reads from the present snapshot. */
    void discardLatest() {
        reads.subList(earlier, reads.size()).clear();
    }

    /** Whether conditions on rows that are read from the present snapshot can guard them all, under a later catalog. */
    boolean areGuardedByRows(Catalog later) {
        for (RepeatableRead read : reads) {
            if (read.ancestor() == null) {
                return false;
            }
        }
        return earlier == 0
                && (impossible.isEmpty() || impossible.stream().noneMatch(subtree -> subtree.isPossible(later)));
    }

    /** For each kind that a query could find, an incomplete key under its ancestor. */
    Stream<Key> scopes(Catalog catalog) {
        return reads.stream().flatMap(read -> {
            Query query = read.query();
            Key ancestor = read.ancestor();
            Stream<String> kinds = query != null && query.kind() != null
                    ? Stream.of(query.kind())
                    : (ancestor == null ? catalog.kinds().values() : catalog.kindsUnder(ancestor.kind()))
                            .stream().map(KindInfo::name);
            return kinds.map(kind -> ancestor != null
                    ? ancestor.incompleteChild(kind)
                    : Key.incomplete(kind).inNamespace(requireNonNull(query).namespace()));
        });
    }

    /** Reads the stamps. Only a transaction that writes pays for this. */
    void readStamps(View view) {
        if (reads.isEmpty()) {
            return;
        }
        Set<Key> distinct = new LinkedHashSet<>();
        // A write to the root itself leaves the stamp alone.
        List<Key> included = new ArrayList<>(0);
        for (RepeatableRead read : reads) {
            Key ancestor = read.ancestor();
            if (ancestor != null) {
                distinct.add(ancestor.root());
                if (ancestor.parent() == null && read.includesAncestor()) {
                    included.add(ancestor);
                }
            }
        }
        stamps = Mutable.map(stamps);
        rootVersions = Mutable.map(rootVersions);
        List<Key> roots = List.copyOf(distinct);
        List<byte @Nullable []> found = view.rowsOf(roots, Catalog::groupRow);
        for (int i = 0; i < roots.size(); i++) {
            stamps.put(roots.get(i), found.get(i));
        }

        List<@Nullable StoredEntity> stored = view.getAll(included);
        for (int i = 0; i < included.size(); i++) {
            rootVersions.put(included.get(i), StoredEntity.versionOf(stored.get(i)));
        }
    }

    Map<Key, byte @Nullable []> stamps() {
        return stamps;
    }

    Map<Key, Long> rootVersions() {
        return rootVersions;
    }

    /** Throws a conflict if a later view gives other results, and else moves the stamps up to it. */
    void revalidate(View later) {
        for (Subtree subtree : impossible) {
            if (subtree.isPossible(later.exactCatalog())) {
                add(subtree);
                // The group's stamp may have been read for another reason, and then says nothing of this subtree.
                stamps.remove(subtree.ancestor().root());
            }
        }
        impossible.removeIf(subtree -> subtree.isPossible(later.exactCatalog()));
        // The stamps come from the same view as the repeated reads.
        Map<Key, byte @Nullable []> oldStamps = new HashMap<>(stamps);
        Map<Key, Long> oldRoots = new HashMap<>(rootVersions);
        readStamps(later);
        for (RepeatableRead read : reads) {
            Key ancestor = read.ancestor();
            Key root = ancestor == null ? null : ancestor.root();
            boolean untouched = oldStamps.containsKey(root)
                    && Arrays.equals(oldStamps.get(root), stamps.get(root))
                    && Objects.equals(oldRoots.get(root), rootVersions.get(root));
            if (!untouched && !read.isSameIn(later)) {
                throw new ConflictException(
                        ancestor != null
                                ? ancestor
                                : Key.incomplete(Objects.requireNonNullElse(
                                        requireNonNull(read.query()).kind(), "any kind")));
            }
        }
    }
}
