package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.RevisionEntities;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The writes that record a commit in the histories of its entities, and that keep those within their limits.
 *
 * <p>A revision is an entity whose key sorts the newest first. The batch is conditional on the newest one that it read and
 * on the next number being free, so numbers have no gaps and no doubles, whoever else writes.
 */
final class RevisionWrites {
    /** Bounds the work of one commit after a limit was lowered. */
    private static final int PRUNED_AT_ONCE = 100;

    private final Catalog catalog;
    private final View view;
    private final Batch batch;
    private final Map<Key, StoredEntity> stored;
    private final Map<Key, Write> added = new LinkedHashMap<>();
    private final Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);

    /** What the commit does to one entity. A move is a delete and a put. */
    private static final class Transition {
        final RevisionEntities revisions;
        final HistoryLimit limit;

        @Nullable
        Entity before;

        @Nullable
        Entity after;

        Transition(RevisionEntities revisions, HistoryLimit limit) {
            this.revisions = revisions;
            this.limit = limit;
        }
    }

    private RevisionWrites(Catalog catalog, View view, Batch batch, Map<Key, StoredEntity> stored) {
        this.catalog = catalog;
        this.view = view;
        this.batch = batch;
        this.stored = stored;
    }

    /** The writes, and those of their revisions. It adds the revisions that these replace to {@code stored}. */
    static Collection<Write> addedTo(
            Collection<Write> writes, Map<Key, StoredEntity> stored, Catalog catalog, View view, Batch batch) {
        Map<Key, Transition> changes = new LinkedHashMap<>();
        for (Write write : writes) {
            HistoryLimit limit = catalog.features(write.key().kind()).history();
            if (limit != null) {
                Transition change = changes.computeIfAbsent(
                        catalog.identityOf(write.key()),
                        subject -> new Transition(new RevisionEntities(subject), limit));
                StoredEntity old = stored.get(write.key());
                change.before = old == null ? change.before : catalog.asRead(old.entity(view));
                change.after = write.entity() == null ? change.after : write.entity();
            }
        }
        changes.values().removeIf(change -> Objects.equals(change.before, change.after));
        return changes.isEmpty()
                ? writes
                : new RevisionWrites(catalog, view, batch, stored).record(List.copyOf(changes.values()), writes);
    }

    private Collection<Write> record(List<Transition> changes, Collection<Write> writes) {
        writes.forEach(write -> added.put(write.key(), write));
        List<List<Row>> newest =
                view.snapshot().scanAll(changes.stream().map(this::newestOf).toList());
        List<Transition> overLimit = new ArrayList<>();
        List<Range> surplus = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            Transition change = changes.get(i);
            long number = append(
                    change, newest.get(i).isEmpty() ? null : read(newest.get(i).get(0), change));
            if (change.limit.revisions() > 0 && number > change.limit.revisions()) {
                long lastPruned = number - change.limit.revisions();
                added.remove(change.revisions.key(lastPruned));
                added.remove(change.revisions.key(lastPruned - 1));
                overLimit.add(change);
                surplus.add(upTo(lastPruned, change).last(PRUNED_AT_ONCE));
            }
        }
        List<List<Row>> pruned = surplus.isEmpty() ? List.of() : view.snapshot().scanAll(surplus);
        for (int i = 0; i < pruned.size(); i++) {
            for (Row row : pruned.get(i)) {
                write(read(row, overLimit.get(i)).key(), null);
            }
        }
        return added.values();
    }

    /** The head of the newest revision, or else of the mark of an erasure. */
    private Range newestOf(Transition change) {
        Range all = upTo(RevisionEntities.NO_NUMBER, change);
        return all.isEmpty()
                ? all
                : Range.between(all.from(), ByteArrays.next(all.to())).first(1);
    }

    /** The heads of the revisions up to a number, newest first. */
    private Range upTo(long number, Transition change) {
        byte[] from = catalog.headRow(change.revisions.key(number));
        byte[] to = catalog.headRow(change.revisions.key(0));
        return from == null || to == null ? Range.between(ByteArrays.EMPTY, ByteArrays.EMPTY) : Range.between(from, to);
    }

    private StoredEntity read(Row head, Transition change) {
        Key any = change.revisions.key(0);
        int pathOffset = head.key().length - KeyPaths.encode(any).length;
        StoredEntity revision =
                new StoredEntity(KeyPaths.decode(any.namespace(), head.key(), pathOffset), head.value());
        stored.put(revision.key(), revision);
        batch.expect(head.key(), Bodies.versionPrefix(StoredEntity.versionOf(revision)));
        return revision;
    }

    /** Adds the new revision, and returns its number. */
    private long append(Transition change, @Nullable StoredEntity newest) {
        Entity last = newest == null ? null : newest.entity(view);
        Revision previous = last == null ? new Revision(0, Instant.MIN, null) : RevisionEntities.revisionIn(last);
        Key erasure = change.revisions.key(0);
        boolean erased =
                added.containsKey(erasure) || (last != null && last.key().equals(erasure));
        if (erased) {
            write(erasure, null);
            if (change.after == null) {
                return 0;
            }
        }
        if (last != null
                && change.limit.age() != null
                && !last.has(RevisionEntities.EXPIRES)
                && !added.containsKey(last.key())) {
            write(last.key(), expiring(last, change));
        }
        Entity before = change.before;
        Entity recorded = previous.entity();
        if (before != null && !erased && (recorded == null || !before.equals(catalog.asRead(recorded)))) {
            // It was written before the history began.
            previous = following(previous, Instant.EPOCH.plus(before.version(), ChronoUnit.MICROS), before);
            write(change.revisions.key(previous.number()), expiring(change.revisions.entityOf(previous), change));
        }
        Revision revision = following(previous, now, change.after);
        Entity entity = change.revisions.entityOf(revision);
        write(entity.key(), revision.isDeletion() ? expiring(entity, change) : entity);
        Range later = upTo(RevisionEntities.NO_NUMBER, change);
        if (last == null && !change.limit.equals(HistoryLimit.NONE) && !later.isEmpty()) {
            // Others may have made and deleted the entity meanwhile, and their first revisions may be gone again.
            batch.expectEmptyAfterwards(later.below(requireNonNull(catalog.headRow(entity.key()))));
        }
        return revision.number();
    }

    /** Times never fall within a history, whatever the writers' clocks say. */
    private static Revision following(Revision previous, Instant time, @Nullable Entity entity) {
        return new Revision(previous.number() + 1, time.isBefore(previous.time()) ? previous.time() : time, entity);
    }

    private Entity expiring(Entity revision, Transition change) {
        Duration age = change.limit.age();
        return age == null ? revision : revision.with(RevisionEntities.EXPIRES, now.plus(age));
    }

    private void write(Key key, @Nullable Entity entity) {
        added.put(key, new Write(key, entity, Write.Expectation.NOTHING, added.size()));
    }
}
