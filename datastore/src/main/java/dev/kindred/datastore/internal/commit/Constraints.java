package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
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
import dev.kindred.datastore.internal.index.IndexColumns;
import dev.kindred.datastore.internal.index.IndexWrites;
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
 *
 * <p>A claim expects its row to be absent, a dependency expects its target's row to be there, and a delete expects the
 * referrers' index entries to be gone. A new referrer expects the very row that the delete of its target removes, so
 * one of the two is rejected.
 */
final class Constraints implements IndexWrites {
    private final Catalog catalog;
    private final Batch batch;
    private final List<UniqueRow> claims = new ArrayList<>();
    private final List<Dependency> dependencies = new ArrayList<>();
    private final List<Unreferenced> unreferenced = new ArrayList<>();
    private final Set<Key> owners = new HashSet<>();
    private final List<Key> deleted = new ArrayList<>();

    private final List<Row> perhapsHeld = new ArrayList<>();

    /** A row that only one entity may hold. */
    private record UniqueRow(Row row, Function<byte[], ConstraintException> heldBy) {}

    /** A row that must exist; null if it cannot. */
    private record Dependency(byte @Nullable [] row, Supplier<ConstraintException> missing) {}

    /** Index entries that must all be gone. */
    private record Unreferenced(Range referrers, Supplier<ConstraintException> referenced) {}

    Constraints(Catalog catalog, Batch batch) {
        this.catalog = catalog;
        this.batch = batch;
    }

    @Override
    public void put(Row row) {
        batch.put(row.key(), row.value());
    }

    @Override
    public void delete(byte[] row) {
        batch.delete(row);
    }

    @Override
    public void deleteIfHeld(Row row) {
        perhapsHeld.add(row);
    }

    @Override
    public void claim(Row row, Function<byte[], ConstraintException> heldBy) {
        claims.add(new UniqueRow(row, heldBy));
    }

    /** Keeps an entity's located id its own, and what refers to it from dangling. */
    void addIdentity(Key key, @Nullable Entity before, @Nullable Entity after) {
        byte[] locator = catalog.locatorRow(key);
        if (after == null) {
            deleted.add(key);
            if (locator != null) {
                batch.delete(locator);
            }
        } else if (before == null && locator != null) {
            claim(
                    new Row(locator, KeyPaths.encodeParent(key)),
                    holder -> Violations.alreadyExists(KeyPaths.under(holder, key)));
        }
    }

    /** Requires a new entity's owner, and the target of each new reference. */
    void addTargets(@Nullable Entity before, Entity after) {
        Key key = after.key();
        Key parent = key.parent();
        if (before == null && parent != null && catalog.owns(parent.kind(), key.kind()) && owners.add(parent)) {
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

    /** Adds the conditions once every write is known, so that the order of the writes does not matter. */
    void addConditions(Assumptions assumed) {
        for (Row row : perhapsHeld) {
            byte[] holder = assumed.valueOf(row.key());
            batch.expect(row.key(), holder);
            if (Arrays.equals(holder, row.value())) {
                batch.delete(row.key());
            }
        }
        claims.removeIf(claim -> !addClaim(claim));
        dependencies.removeIf(dependency -> !addDependency(dependency));
        deleted.forEach(this::forbidReferrers);
    }

    /** Whether any has become a condition. */
    boolean areConditions() {
        return !(claims.isEmpty() && dependencies.isEmpty() && unreferenced.isEmpty());
    }

    /** Throws the violation for which a store that is as the snapshot shows would reject the batch. */
    void verify(Snapshot snapshot) {
        List<byte @Nullable []> holders =
                snapshot.getAll(claims.stream().map(claim -> claim.row().key()).toList());
        for (int i = 0; i < claims.size(); i++) {
            byte[] holder = holders.get(i);
            if (holder != null) {
                throw claims.get(i).heldBy().apply(holder);
            }
        }
        int missing = snapshot.getAll(dependencies.stream()
                        .map(needed -> requireNonNull(needed.row()))
                        .toList())
                .indexOf(null);
        if (missing >= 0) {
            throw dependencies.get(missing).missing().get();
        }
        for (Unreferenced each : unreferenced) {
            if (!batch.leavesEmpty(each.referrers(), snapshot)) {
                throw each.referenced().get();
            }
        }
    }

    /** Says whether the claim has become a condition, which it need not if this batch releases the row. */
    private boolean addClaim(UniqueRow claim) {
        byte[] row = claim.row().key();
        byte[] holder = batch.writes().get(row);
        if (holder != null && !Arrays.equals(holder, claim.row().value())) {
            throw claim.heldBy().apply(holder);
        }
        int before = batch.writes().size();
        batch.put(row, claim.row().value());
        boolean conditional = batch.writes().size() > before;
        if (conditional) {
            batch.expect(row, null);
        }
        return conditional;
    }

    /** Says whether the dependency has become a condition, which it need not if this batch writes or expects the row. */
    private boolean addDependency(Dependency dependency) {
        byte[] row = dependency.row();
        if (row != null && batch.writes().get(row) != null) {
            return false;
        }
        if (row == null || batch.writes().containsKey(row) || expectsAbsent(row)) {
            throw dependency.missing().get();
        }
        boolean conditional = !batch.expected().containsKey(row);
        if (conditional) {
            batch.expect(row, ByteArrays.EMPTY);
        }
        return conditional;
    }

    private boolean expectsAbsent(byte[] row) {
        return batch.expected().containsKey(row) && batch.expected().get(row) == null;
    }

    private void forbidReferrers(Key key) {
        for (KindInfo kind : catalog.kinds().values()) {
            kind.references().forEach((property, targetKind) -> {
                if (targetKind.equals(key.kind()) && kind.populated() && !hasMoved(key)) {
                    for (Range referrers : referrers(kind, property, catalog.identityOf(key))) {
                        unreferenced.add(new Unreferenced(
                                referrers, () -> Violations.stillReferenced(key, kind.name(), property)));
                        batch.expectEmptyAfterwards(referrers);
                    }
                }
            });
        }
    }

    /** References to the id of an entity that has moved still hold. */
    private boolean hasMoved(Key deletedKey) {
        byte[] locator = catalog.locatorRow(deletedKey);
        return locator != null && batch.writes().get(locator) != null;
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
        byte[] column = IndexColumns.of(OrderedValues.encode(target), false);
        return indexes.stream()
                .map(index -> Range.prefixed(ByteArrays.concat(Layout.index(namespace, index), column)))
                .toList();
    }
}
