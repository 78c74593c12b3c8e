package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.BulkWriter;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.EntityDraft;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableModel;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Brings the rows of one table at a time into the store.
 *
 * <p>An entity's key lies under its owner's, so owners come first. A row whose owner is not stored yet, as in a tree, is left for another pass over its table. Every write can be repeated, so a table that a crash has interrupted is simply read again. */
final class RowLoader {
    private static final int HOLDERS_PER_READ = 20;

    private final CopiedTables tables;
    private final BulkWriter writer;
    private final ImportCheckpoint checkpoint;
    private final CopyProgress progress;
    private final Map<String, KindModel> kinds;

    /** What a pass over a base table came to.
     *
     * @param waiting one of the entities whose owners were missing, if there are any */
    record Pass(long stored, @Nullable Unplaced waiting) {}

    /** An entity that has its reference for a key. */
    record Unplaced(
            ClassModel type, Entity entity, @Nullable Key owner) {}

    private record ElementRows(Key holder, List<EntitySelect.Element> rows) {}

    RowLoader(CopiedTables tables, BulkWriter writer, ImportCheckpoint checkpoint, CopyProgress progress) {
        this.tables = tables;
        this.writer = writer;
        this.checkpoint = checkpoint;
        this.progress = progress;
        this.kinds = tables.unit.mapping().kinds();
    }

    private <T> T commit(Function<Operations, T> work) {
        return Retry.onConflict(Settings.DEFAULTS.attempts(), ConflictException.class::isInstance, () -> {
            try (Transaction transaction = writer.begin()) {
                checkpoint.guard(transaction);
                T result = work.apply(tables.entitiesIn(transaction));
                transaction.commit();
                return result;
            }
        });
    }

    /** @param again whether some of the entities may be stored already */
    Pass loadEntities(CopiedTable table, boolean again) throws SQLException {
        EntitySelect select = new EntitySelect(tables, table);

        AtomicReference<Pass> total = new AtomicReference<>(new Pass(0, null));
        long[] rows = {0};
        // In a tree, a batch needs the owners that the one before it stores.
        int takers = table.kind().name().equals(table.kind().ownerKind()) ? 1 : 2;
        try (BatchPipe<Unplaced> pipe = new BatchPipe<>(takers, batch -> {
            Pass pass = commit(transaction -> store(batch, again, transaction));
            total.updateAndGet(before ->
                    new Pass(before.stored + pass.stored, pass.waiting != null ? pass.waiting : before.waiting));
        })) {
            tables.database.stream(select.sql(), row -> {
                EntityDraft draft = select.entityIn(row);

                Entity entity = draft.build();
                rows[0]++;
                if (pipe.add(
                        new Unplaced(draft.type(), entity, draft.type().ownerOf(entity, draft.owner())),
                        BatchPipe.weightOf(entity))) {
                    progress.note("Importing", table, rows[0]);
                }
            });
            pipe.finish();
        }
        progress.note("Importing", table, rows[0]);
        return requireNonNull(total.get());
    }

    private Pass store(List<Unplaced> batch, boolean again, Operations transaction) {
        Map<Key, Key> keys = new HashMap<>(
                again ? existing(batch.stream().map(each -> each.entity.key()).toList(), transaction) : Map.of());
        List<Unplaced> left = batch.stream()
                .filter(each -> !keys.containsKey(each.entity.key()))
                .toList();
        int missing = left.size();
        keys.putAll(keysOf(
                left.stream().map(Unplaced::owner).filter(Objects::nonNull).collect(Collectors.toSet()), transaction));
        for (int before = -1; left.size() != before; ) {
            before = left.size();
            List<Unplaced> waiting = new ArrayList<>();
            for (Unplaced each : left) {
                Key reference = each.entity.key();
                boolean placed = each.owner != null && each.type.kind().isLocated();
                Key parent = placed ? keys.get(each.owner) : null;
                if (placed && parent == null) {
                    waiting.add(each);
                } else {
                    Key key = placed ? reference.withParent(parent) : reference;
                    keys.put(reference, key);
                    transaction.insert(each.type.withMirrors(each.entity.withKey(key)));
                }
            }
            left = waiting;
        }
        return new Pass(missing - left.size(), left.isEmpty() ? null : left.get(0));
    }

    /** The whole key for each reference, which are all of one kind. One that is left out has no entity. */
    private Map<Key, Key> keysOf(Collection<Key> references, Operations transaction) {
        KindModel kind = references.isEmpty()
                ? null
                : kinds.get(references.iterator().next().kind());
        return kind != null && kind.isLocated()
                ? transaction.locateAll(references)
                : references.stream().distinct().collect(Collectors.toMap(key -> key, key -> key));
    }

    private Map<Key, Key> existing(List<Key> references, Operations transaction) {
        Map<Key, Key> keys = new HashMap<>(keysOf(references, transaction));
        keys.values().retainAll(transaction.getAll(keys.values()).keySet());
        return keys;
    }

    /** Gives stored entities their collection. Rows without an entity are left to the comparison, which names them. */
    void loadElements(CopiedTable table) throws SQLException {
        EntitySelect select = new EntitySelect(tables, table);
        List<EntitySelect.Element> run = new ArrayList<>();
        long[] rows = {0};
        try (BatchPipe<ElementRows> pipe = new BatchPipe<>(1, batch -> store(table.model(), batch))) {
            tables.database.stream(select.sql(), row -> {
                EntitySelect.Element element = select.elementIn(row);
                if (!run.isEmpty() && !run.get(0).holder().equals(element.holder()) && send(run, pipe)) {
                    progress.note("Importing", table, rows[0]);
                }
                run.add(element);
                rows[0]++;
                if (run.size() > Limits.ENTITY_BYTES / Long.BYTES) {
                    throw new PersistenceException(element.holder() + " has more rows in " + table.name()
                            + " than an entity can hold. Make the elements entities.");
                }
            });
            if (!run.isEmpty()) {
                send(run, pipe);
            }
            pipe.finish();
        }
        progress.note("Importing", table, rows[0]);
    }

    private static boolean send(List<EntitySelect.Element> run, BatchPipe<ElementRows> pipe) {
        ElementRows elements = new ElementRows(run.get(0).holder(), List.copyOf(run));
        run.clear();
        return pipe.add(
                elements,
                elements.rows.stream()
                        .mapToLong(row -> BatchPipe.weightOf(row.value()))
                        .sum());
    }

    /** The holders' own sizes are known only now, so they are read a few at a time, and may take several commits. */
    private void store(TableModel table, List<ElementRows> batch) {
        for (int done = 0; done < batch.size(); ) {
            int from = done;
            done = commit(transaction -> {
                int next = from;
                for (long weight = 0; next < batch.size() && weight < 2 * BatchPipe.BATCH_BYTES; ) {
                    int end = Math.min(batch.size(), next + HOLDERS_PER_READ);
                    weight += put(table, batch.subList(next, end), transaction);
                    next = end;
                }
                return next;
            });
        }
    }

    /** Gives the weight of the holders. */
    private long put(TableModel table, List<ElementRows> batch, Operations transaction) {
        KindModel kind = table.type().kind();
        Map<Key, Key> keys = keysOf(batch.stream().map(ElementRows::holder).toList(), transaction);
        Map<Key, Entity> holders = transaction.getAll(keys.values());
        for (ElementRows elements : batch) {
            Entity holder = holders.get(keys.get(elements.holder));
            if (holder != null) {
                EntityDraft draft = new EntityDraft(kind.classOf(holder), holder, null);
                draft.elements(table).clear();
                elements.rows.stream()
                        .filter(row -> row.value() != null)
                        .forEach(row -> draft.addElement(table, row.index(), row.value()));
                Entity entity = draft.build();
                if (!entity.equals(holder)) {
                    transaction.put(entity);
                }
            }
        }
        return holders.values().stream().mapToLong(BatchPipe::weightOf).sum();
    }
}
