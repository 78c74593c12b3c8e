package dev.kindred.datastore.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.MissingIndexException;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.CatalogEditor;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.ValueCodec;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.query.StrictQueries;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Strict mode: App Engine's limits on keys, entities, commits and indexes. Its rules for queries are in {@link
 * StrictQueries}.
 */
public sealed class StrictPolicy implements Policy permits FirestorePolicy {
    private static final int NAME_BYTES = 1_500;
    private static final int KEY_DEPTH = 100;
    private static final int INDEXED_BYTES = 1_500;
    private static final int LINK_MEANING = 2;
    private static final int LINK_BYTES = 2_083;
    private static final int UNINDEXED_BYTES = 1_048_487;
    private static final int ENTITY_BYTES = 1_048_572;
    private static final int NESTING = 20;
    private static final int INDEX_ENTRIES = 20_000;
    private static final int COMMIT_WRITES = 500;
    private static final int COMMIT_BYTES = 10 << 20;
    private static final int COMPOSITE_INDEXES = 200;

    private final Catalogs catalogs;
    private final boolean requiresIndexes;

    StrictPolicy(Catalogs catalogs, boolean requiresIndexes) {
        this.catalogs = catalogs;
        this.requiresIndexes = requiresIndexes;
    }

    @Override
    public Mode mode() {
        return Mode.STRICT;
    }

    @Override
    public void admit(Query query) {
        StrictQueries.check(query);
    }

    @Override
    public void requireIndexes(Query query) {
        // Another process may have declared the index just now.
        if (requiresIndexes
                && StrictQueries.missingIndex(query, catalogs.latest()).isPresent()) {
            StrictQueries.missingIndex(query, catalogs.refresh()).ifPresent(index -> {
                throw new MissingIndexException("In strict mode this query needs a composite index.", index);
            });
        }
    }

    /** On App Engine a commit moves the version of every group that it touched, even by a read or an idle delete. */
    @Override
    public Set<Key> groupsToStamp(Set<Key> readGroups, Supplier<Stream<Key>> written) {
        Set<Key> roots = written.get().map(Key::root).collect(Collectors.toCollection(HashSet::new));
        if (!roots.isEmpty()) {
            roots.addAll(readGroups);
        }
        roots.removeIf(root -> KeyPaths.encode(root).length > Limits.KEY_BYTES);
        return roots;
    }

    @Override
    public boolean declaresReferences() {
        return false;
    }

    @Override
    public void admit(Entity entity) {
        Key key = entity.key();
        atMost(KEY_DEPTH, key.depth(), "levels in a key", "Refer to the parent by a property.");
        for (Key element : key.path()) {
            CatalogEditor.notReserved("kind", element.kind());
            atMost(
                    NAME_BYTES,
                    Math.max(length(element.kind()), length(element.name())),
                    "bytes in a key's kind or name",
                    "Shorten it.");
        }
        entity.properties().keySet().forEach(name -> CatalogEditor.notReserved("property", name));
        checkValues(key, entity, true);
        atMost(ENTITY_BYTES, size(entity), "bytes in the entity " + key, "Split it into several entities.");
        atMost(
                INDEX_ENTRIES,
                indexEntries(entity, catalogs.latest().kind(key.kind())),
                "index entries for " + key,
                "Make its long lists unindexed.");
    }

    private static void checkValues(Key key, PropertyContainer from, boolean exposed) {
        from.properties().forEach((name, stored) -> {
            for (Object element : stored instanceof List<?> list ? list : Collections.singletonList(stored)) {
                Tagged tagged = element instanceof Tagged given ? given : new Tagged(0, element, true);
                checkValue(key, name, tagged, exposed && from.isIndexed(name) && tagged.indexed());
            }
        });
    }

    private static void checkValue(Key key, String name, Tagged tagged, boolean indexed) {
        if (tagged.value() instanceof EmbeddedEntity embedded) {
            atMost(
                    NESTING,
                    embedded.nesting(),
                    "levels of embedded entities in '" + name + "'",
                    "Store the inner ones as entities.");
            checkValues(key, embedded, indexed);
            return;
        }
        int limit = !indexed ? UNINDEXED_BYTES : tagged.meaning() == LINK_MEANING ? LINK_BYTES : INDEXED_BYTES;
        int length = length(tagged.value());
        if (length > limit) {
            throw refusal(
                    limit,
                    length,
                    "bytes in property '" + name + "' of " + key,
                    indexed ? "Make it unindexed (in JPA, @Lob)." : "Split it over several entities.");
        }
    }

    private static int length(@Nullable Object value) {
        return value instanceof String text
                ? text.getBytes(UTF_8).length
                : value instanceof Bytes bytes ? bytes.length() : 0;
    }

    /** The key, names and values. App Engine's own form adds a few bytes to each value. */
    private static long size(Entity entity) {
        ByteWriter out = KeyPaths.write(new ByteWriter(), entity.key());
        entity.properties().forEach((name, value) -> ValueCodec.write(out.text(name), value));
        return out.size();
    }

    private static long indexEntries(Entity entity, @Nullable KindInfo kind) {
        long entries = 0;
        for (String name : PropertyValues.names(entity)) {
            entries += PropertyValues.indexed(entity, name).size();
        }
        for (IndexInfo index : kind == null ? List.<IndexInfo>of() : kind.indexes()) {
            if (index.isMaintained() && isComposite(index.definition())) {
                long combinations = index.definition().ancestor() ? entity.key().depth() : 1;
                for (Sort column : index.columns()) {
                    combinations = Math.min(
                            Integer.MAX_VALUE,
                            combinations
                                    * PropertyValues.indexed(entity, column.property())
                                            .size());
                }
                entries += combinations;
            }
        }
        return entries;
    }

    /** Only those that App Engine has built in. */
    @Override
    public boolean buildsOnDemand(Index index) {
        return !isComposite(index);
    }

    private static boolean isComposite(Index index) {
        return index.ancestor()
                || index.columns().size() > 1
                || index.columns().get(0).descending();
    }

    /** May refuse so many writes, of which some are puts. */
    public static void admitCommit(int writes, Stream<Entity> puts) {
        atMost(COMMIT_WRITES, writes, "writes in a transaction", "Split it.");
        long bytes = puts.mapToLong(StrictPolicy::size).sum();
        atMost(COMMIT_BYTES, bytes, "bytes in a transaction", "Split it.");
    }

    /** The declarations without the constraints that App Engine lacks, and without the indexes that it has built in. */
    @Override
    public List<KindSchema> declarable(Collection<KindSchema> kinds) {
        List<KindSchema> plain =
                kinds.stream().map(StrictPolicy::withoutConstraints).toList();
        long composite = Stream.concat(
                        plain.stream(),
                        catalogs.latest().kinds().values().stream().map(KindInfo::schema))
                .flatMap(kind -> kind.indexes().stream())
                .filter(StrictPolicy::isComposite)
                .distinct()
                .count();
        atMost(COMPOSITE_INDEXES, composite, "composite indexes", "Retract those that no query needs.");
        return plain;
    }

    private static KindSchema withoutConstraints(KindSchema kind) {
        return kind.withoutIndexes(index -> IndexMaintainer.of(index).isConstraint() || !isComposite(index))
                .without(KindSchema.Part.REFERENCES, KindSchema.Part.ON_DEMAND);
    }

    private static void atMost(long limit, long actual, String what, String remedy) {
        if (actual > limit) {
            throw refusal(limit, actual, what, remedy);
        }
    }

    private static IllegalArgumentException refusal(long limit, long actual, String what, String remedy) {
        return new IllegalArgumentException(
                "Strict mode allows " + limit + " " + what + ", not " + actual + ". " + remedy);
    }

    @Override
    public boolean hasGroupTransactions() {
        return true;
    }
}
