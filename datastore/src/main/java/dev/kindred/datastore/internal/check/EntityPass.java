package dev.kindred.datastore.internal.check;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Checker.Fault;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.CatalogEditor;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads every entity, and looks for the rows that must exist because of it. */
final class EntityPass {
    private static final int PAGE = 200;
    private static final int LOOKUPS = 2_000;

    /** The derived rows that are stored as they should be. */
    final RowCounts confirmed = new RowCounts();

    private final View view;
    private final Catalog catalog;
    private final StoreCheck check;
    private final DerivedRows derived;
    private final List<PendingCheck> lookups = new ArrayList<>();
    private long entities;

    private record PendingCheck(byte[] row, Consumer<byte @Nullable []> judge) {}

    EntityPass(View view, StoreCheck check) {
        this.view = view;
        this.catalog = view.exactCatalog();
        this.check = check;
        this.derived = new DerivedRows(view);
    }

    /** Returns the number of entities. */
    long run() {
        catalog.namespaces().forEach((namespace, number) -> {
            for (KindInfo kind : catalog.kinds().values()) {
                Range heads = Range.prefixed(Layout.entities(number, kind.id()));
                view.forEachPage(heads, PAGE, page -> page.forEach(head -> read(head, namespace, heads.from().length)));
            }
        });
        judgeLookups();
        return entities;
    }

    private void read(Row head, String namespace, int pathOffset) {
        entities++;
        Key key = null;
        Entity entity;
        NavigableMap<byte[], byte[]> rows;
        try {
            key = KeyPaths.decode(namespace, head.key(), pathOffset);
            if (!Arrays.equals(catalog.headRow(key), head.key())) {
                throw new IllegalArgumentException("it lies among the entities of another kind");
            }
            entity = new StoredEntity(key, head.value()).entity(view);
            rows = derived.of(entity, false);
        } catch (IllegalArgumentException | StoreException e) {
            if (e instanceof StoreException && !(e.getCause() instanceof IllegalArgumentException)) {
                throw e;
            }
            check.report(
                    Fault.DAMAGED_ENTITY,
                    key,
                    "Row " + StoreCheck.hex(head.key()) + " cannot be read: " + e.getMessage());
            return;
        }
        rows.forEach((row, value) -> lookUp(row, stored -> compare(entity.key(), new Row(row, value), stored)));
        checkFacts(entity);
        checkParent(entity.key());
        checkReferences(entity);
    }

    private void compare(Key key, Row wanted, byte @Nullable [] stored) {
        if (Arrays.equals(stored, wanted.value())) {
            confirmed.add(wanted.key());
            return;
        }
        Row present = stored == null ? null : new Row(wanted.key(), stored);
        Key holder = present == null ? null : derived.ownerOf(present);
        if (check.isBeingRepaired(wanted.key())
                || (holder != null
                        && derived.accountedForBy(view.getAll(List.of(holder)).get(0))
                                .test(present))) {
            check.report(
                    Fault.DUPLICATE,
                    key,
                    key + " shares its id or its unique values with " + (holder == null ? "another entity" : holder)
                            + ". Change or delete one of them.");
        } else {
            check.reportRepairable(
                    Fault.MISSING_ROW,
                    view,
                    key,
                    key + " lacks its row " + StoreCheck.hex(wanted.key()) + ".",
                    batch -> batch.expect(wanted.key(), stored).put(wanted.key(), wanted.value()));
        }
    }

    private void checkFacts(Entity entity) {
        CatalogEditor editor = new CatalogEditor(catalog);
        editor.noteWrite(entity, PropertyValues.names(entity), false);
        if (editor.hasChanges()) {
            check.report(
                    Fault.CATALOG, entity.key(), "The catalog does not describe " + entity.key() + ". Put it again.");
        }
    }

    private void checkParent(Key key) {
        Key parent = key.parent();
        if (parent == null) {
            return;
        }
        byte[] stamp = requireNonNull(catalog.groupRow(key.root()));
        lookUp(stamp, stored -> {
            if (stored == null && !check.isBeingRepaired(stamp)) {
                byte[] fresh = new byte[2 * Long.BYTES];
                ByteBuffer.wrap(fresh)
                        .putLong(1)
                        .putLong(ThreadLocalRandom.current().nextLong());
                check.reportRepairable(
                        Fault.MISSING_ROW,
                        view,
                        key,
                        "The group of " + key + " lacks its stamp.",
                        batch -> batch.put(stamp, fresh));
            }
        });
        if (catalog.owns(parent.kind(), key.kind())) {
            require(catalog.headRow(parent), key, () -> key + " is owned by its parent, which does not exist.");
        }
    }

    private void checkReferences(Entity entity) {
        Key key = entity.key();
        requireNonNull(catalog.kind(key.kind())).references().forEach((property, targetKind) -> {
            for (Object target : PropertyValues.all(entity, property, null)) {
                if (target != null) {
                    require(
                            catalog.targetRow(key, target, targetKind),
                            key,
                            () -> "Property '" + property + "' of " + key + " refers to " + target
                                    + ", which does not exist.");
                }
            }
        });
    }

    private void require(byte @Nullable [] row, Key key, Supplier<String> message) {
        lookUp(row == null ? ByteArrays.EMPTY : row, stored -> {
            if (stored == null) {
                check.report(Fault.BROKEN_REFERENCE, key, message.get());
            }
        });
    }

    private void lookUp(byte[] row, Consumer<byte @Nullable []> judge) {
        lookups.add(new PendingCheck(row, judge));
        if (lookups.size() == LOOKUPS) {
            judgeLookups();
        }
    }

    private void judgeLookups() {
        List<byte @Nullable []> stored =
                view.snapshot().getAll(lookups.stream().map(PendingCheck::row).toList());
        for (int i = 0; i < lookups.size(); i++) {
            lookups.get(i).judge().accept(stored.get(i));
        }
        lookups.clear();
    }
}
