package dev.kindred.datastore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.index.Columns;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a batch to the catalog's declarations: unique values, located ids, owners and references. Each becomes a
 * condition of the batch, so it holds under concurrent writers without a read beforehand.
 */
final class Constraints {
    private final Catalog catalog;
    private final Batch batch;
    private final List<Claim> claims = new ArrayList<>();
    private final List<Dependency> dependencies = new ArrayList<>();
    private final List<Key> deleted = new ArrayList<>();
    private final List<byte[]> released = new ArrayList<>();
    private final List<Row> perhapsHeld = new ArrayList<>();

    /** A row that only one entity may hold. */
    private record Claim(Row row, Function<byte[], ConstraintException> heldBy) {}

    /** A row that must exist; null if it cannot. */
    private record Dependency(byte @Nullable [] row, Supplier<ConstraintException> missing) {}

    Constraints(Catalog catalog, Batch batch) {
        this.catalog = catalog;
        this.batch = batch;
    }

    /** Gives up a unique row of the entity that is {@linkplain #add added} next. */
    void release(byte[] row) {
        released.add(row);
    }

    /** Until a unique index is filled, a row of it may be absent, or held by another entity with the same values. */
    private void releaseFor(Key key) {
        for (byte[] row : released) {
            if (isBuilding(key, row)) {
                perhapsHeld.add(new Row(row, KeyPaths.encode(key)));
            } else {
                batch.delete(row);
            }
        }
        released.clear();
    }

    private boolean isBuilding(Key key, byte[] row) {
        int namespace = catalog.namespaceId(key.namespace());
        return requireNonNull(catalog.kind(key.kind())).indexes().stream()
                .anyMatch(index -> index.state() == IndexStatus.State.BUILDING
                        && ByteArrays.startsWith(row, index.prefix(namespace)));
    }

    private void releaseIfHeld(@Nullable Snapshot verified) {
        for (Row row : perhapsHeld) {
            // Unread, the row is assumed to be absent, and its condition will tell.
            byte[] holder = verified == null ? null : verified.get(row.key());
            batch.expect(row.key(), holder);
            if (Arrays.equals(holder, row.value())) {
                batch.delete(row.key());
            }
        }
    }

    void claim(Row row, Key key, IndexInfo index) {
        claims.add(new Claim(
                row,
                holder -> Violations.unique(key, index.definition(), KeyPaths.decode(key.namespace(), holder, 0))));
    }

    void add(Key key, @Nullable Entity before, @Nullable Entity after) {
        releaseFor(key);
        byte[] locator = catalog.locatorRow(key);
        Key parent = key.parent();
        if (after == null) {
            deleted.add(key);
            if (locator != null) {
                batch.delete(locator);
            }
            return;
        }
        if (before == null && locator != null) {
            Row row = new Row(locator, KeyPaths.encodeParent(key));
            claims.add(new Claim(row, holder -> Violations.alreadyExists(KeyPaths.under(holder, key))));
        }
        if (before == null && parent != null && catalog.owns(parent.kind(), key.kind())) {
            dependencies.add(new Dependency(catalog.headRow(parent), () -> Violations.noOwner(key)));
        }
        requireNonNull(catalog.kind(key.kind())).references().forEach((property, targetKind) -> {
            Set<@Nullable Object> added = new HashSet<>(PropertyValues.all(after, property, null));
            added.remove(null);
            if (before != null) {
                PropertyValues.all(before, property, null).forEach(added::remove);
            }
            for (Object target : added) {
                dependencies.add(new Dependency(
                        catalog.targetRow(key, target, targetKind),
                        () -> Violations.danglingReference(key, property, target)));
            }
        });
    }

    void waiveDependencies() {
        dependencies.clear();
    }

    /** Adds the conditions once every write is known, so that the order of the writes does not matter. */
    void finish(@Nullable Snapshot verified) {
        releaseIfHeld(verified);
        List<Claim> fresh = addClaims();
        List<Dependency> outside = addDependencies();
        if (verified != null) {
            List<byte @Nullable []> holders = verified.getAll(
                    fresh.stream().map(claim -> claim.row().key()).toList());
            for (int i = 0; i < fresh.size(); i++) {
                byte[] holder = holders.get(i);
                if (holder != null) {
                    throw fresh.get(i).heldBy().apply(holder);
                }
            }
            int missing = verified.getAll(outside.stream()
                            .map(needed -> requireNonNull(needed.row()))
                            .toList())
                    .indexOf(null);
            if (missing >= 0) {
                throw outside.get(missing).missing().get();
            }
        }
        for (Key key : deleted) {
            forbidReferrers(key, verified);
        }
    }

    /** Returns the claims on rows that this batch does not itself release. */
    private List<Claim> addClaims() {
        List<Claim> fresh = new ArrayList<>();
        for (Claim claim : claims) {
            byte[] row = claim.row().key();
            byte[] rival = batch.writes().get(row);
            if (rival != null && !Arrays.equals(rival, claim.row().value())) {
                throw claim.heldBy().apply(rival);
            }
            if (!batch.writes().containsKey(row)) {
                batch.expect(row, null);
                fresh.add(claim);
            }
            batch.put(row, claim.row().value());
        }
        return fresh;
    }

    /** Returns the dependencies on rows that this batch does not write. */
    private List<Dependency> addDependencies() {
        List<Dependency> outside = new ArrayList<>();
        for (Dependency dependency : dependencies) {
            byte[] row = dependency.row();
            if (row != null && batch.writes().get(row) != null) {
                continue;
            }
            if (row == null || batch.writes().containsKey(row) || expectsAbsent(row)) {
                throw dependency.missing().get();
            }
            if (!batch.expected().containsKey(row)) {
                batch.expect(row, ByteArrays.EMPTY);
                outside.add(dependency);
            }
        }
        return outside;
    }

    private boolean expectsAbsent(byte[] row) {
        return batch.expected().containsKey(row) && batch.expected().get(row) == null;
    }

    private void forbidReferrers(Key key, @Nullable Snapshot verified) {
        byte[] locator = catalog.locatorRow(key);
        if (locator != null && batch.writes().get(locator) != null) {
            // It has moved, and references to its id still hold.
            return;
        }
        for (KindInfo kind : catalog.kinds().values()) {
            kind.references().forEach((property, targetKind) -> {
                if (targetKind.equals(key.kind()) && kind.populated()) {
                    for (Range referrers : referrers(kind, property, catalog.identityOf(key))) {
                        if (verified != null && !batch.leavesEmpty(referrers, verified)) {
                            throw Violations.stillReferenced(key, kind.name(), property);
                        }
                        batch.expectEmptyAfterwards(referrers);
                    }
                }
            });
        }
    }

    /** Until the declared index is filled, it has the new unindexed references and the property's own has the old. */
    private List<Range> referrers(KindInfo kind, String name, Key target) {
        PropertyInfo property = requireNonNull(kind.property(name));
        IndexInfo declared = kind.index(Index.of(kind.name(), Sort.asc(name)));
        List<Integer> indexes = new ArrayList<>();
        if (declared != null) {
            indexes.add(declared.id());
        }
        if (!property.has(PropertyInfo.RETIRED)) {
            indexes.add(property.indexId());
        }
        int namespace = catalog.namespaceId(target.namespace());
        byte[] column = Columns.of(OrderedValues.encode(target), false);
        return indexes.stream()
                .map(index -> Range.prefixed(ByteArrays.concat(Layout.index(namespace, index), column)))
                .toList();
    }
}
