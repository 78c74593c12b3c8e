package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.spi.OversizedBatchException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stores any number of entities from a file, in order, in transactions of bounded size, and knows the line that each
 * came from. One that is stored already and equal is passed over, so a load with complete keys can be repeated after a
 * failure. For one thread.
 */
public final class BatchLoader {
    /** An eighth leaves room for declared indexes, which the estimate does not see. */
    private static final long BATCH_BYTES = Math.min(8 << 20, Limits.TRANSACTION_BYTES / 8);

    /**
     * Large batches pay only where they spare the rewriting of index pages; else they just burden the collector. The first
     * is always large, so that a small file is one transaction on any store.
     */
    private static final long SORTED_BATCH_BYTES = 512 << 10;

    private static final int BYTES_PER_ROW = 120;

    /** How far a batch is taken. */
    enum Depth {
        /** Compares the entities with the stored ones. */
        COMPARE,
        /** Also checks limits and constraints. */
        CHECK,
        STORE
    }

    private record Item(Entity entity, long line) {}

    private final Supplier<Transaction> begin;
    private long laterBatchBytes;
    private final BulkLoad.Options options;
    private final Depth depth;
    private final List<Item> pending = new ArrayList<>();

    /** The line of each key in the latest attempt, generated ones included. */
    private final Map<Key, Long> lines = new LinkedHashMap<>();

    private final MapperRules versions;
    private boolean allowsRepeats;
    private long pendingBytes;
    private long stored;
    private long unchanged;
    private long lastLine;

    /** A load that stores, or in a dry run checks. An entity that it overwrites gets its next version. */
    public static BatchLoader into(Datastore datastore, BulkLoad.Options options) {
        return ordinary(datastore, options, options.dryRun() ? Depth.CHECK : Depth.STORE);
    }

    /** A load that stores nothing, and only fails where it would overwrite. It is much quicker than a dry run. */
    public static BatchLoader comparing(Datastore datastore, BulkLoad.Options options) {
        return ordinary(datastore, options, Depth.COMPARE);
    }

    private static BatchLoader ordinary(Datastore datastore, BulkLoad.Options options, Depth depth) {
        return new BatchLoader(
                datastore, Engine.of(datastore).context.policy, MapperRules.of(datastore.kinds()), options, depth);
    }

    /** A load of an export, whose owners and targets may come after the entities that need them. */
    static BatchLoader verbatim(Datastore datastore, BulkLoad.Options options, Depth depth) {
        return new BatchLoader(datastore, Policy.VERBATIM, MapperRules.of(List.of()), options, depth);
    }

    private BatchLoader(
            Datastore datastore, Policy policy, MapperRules versions, BulkLoad.Options options, Depth depth) {
        this.begin = () -> Engine.of(datastore).transactions.begin(policy);
        this.versions = versions;
        this.laterBatchBytes = LoadTarget.sorts(datastore) ? SORTED_BATCH_BYTES : BATCH_BYTES;
        this.options = options;
        this.depth = depth;
    }

    /** An entity that comes twice is then treated as if the first were stored already. */
    BatchLoader allowingRepeats() {
        allowsRepeats = true;
        return this;
    }

    /** Adds an entity, which is stored when its batch is full. Messages name it by its line. */
    public void add(Entity entity, long line) {
        hold(entity, line);
        if (pendingBytes >= (stored + unchanged == 0 ? BATCH_BYTES : laterBatchBytes)) {
            finish();
        }
    }

    /** Adds an entity that waits for {@link #finishAtOnce}. */
    void hold(Entity entity, long line) {
        pending.add(new Item(entity, line));
        pendingBytes += estimate(entity);
        if (pending.size() > 1 && pendingBytes > 2 * Limits.TRANSACTION_BYTES) {
            throw failure(
                    line,
                    new IllegalArgumentException(
                            "A file without an export's first line is one transaction, and this one is too large. Split it."));
        }
    }

    private static long estimate(@Nullable Object value) {
        long bytes = BYTES_PER_ROW;
        if (value instanceof String text) {
            bytes += text.length();
        } else if (value instanceof Bytes blob) {
            bytes += blob.length();
        } else if (value instanceof Tagged tagged) {
            bytes += estimate(tagged.value());
        } else if (value instanceof PropertyContainer container) {
            bytes += estimate(container.properties().values());
        } else if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                bytes += estimate(element);
            }
        }
        return bytes;
    }

    public BulkLoad.Report finish() {
        return finish(true);
    }

    BulkLoad.Report finishAtOnce() {
        return finish(false);
    }

    private BulkLoad.Report finish(boolean divisible) {
        if (!pending.isEmpty()) {
            write(pending, divisible);
        }
        pending.clear();
        pendingBytes = 0;
        return new BulkLoad.Report(stored, unchanged);
    }

    private void write(List<Item> items, boolean divisible) {
        try {
            int written = Retry.onConflict(
                    Settings.DEFAULTS.attempts(), ConflictException.class::isInstance, () -> attempt(items));
            stored += written;
            unchanged += items.size() - written;
            lastLine = items.get(items.size() - 1).line();
        } catch (IllegalArgumentException e) {
            // Either the batch is past a limit or one entity is, and halves tell which.
            if (items.size() == 1 || !divisible) {
                throw failure(items.size() == 1 ? items.get(0).line() : 0, e);
            }
            write(items.subList(0, items.size() / 2), true);
            write(items.subList(items.size() / 2, items.size()), true);
        } catch (OversizedBatchException e) {
            if (items.size() == 1 || !divisible) {
                throw failure(0, e);
            }
            writeInSmallerBatches(items);
        } catch (ConstraintException e) {
            throw failure(lines.getOrDefault(e.key(), 0L), e);
        } catch (DatastoreException e) {
            throw failure(0, e);
        }
    }

    /** A store may take a minute to find a batch too large, so all later ones are smaller too. */
    private void writeInSmallerBatches(List<Item> items) {
        laterBatchBytes =
                items.stream().mapToLong(item -> estimate(item.entity())).sum() / 4;
        int from = 0;
        long bytes = 0;
        for (int next = 0; next < items.size(); next++) {
            long size = estimate(items.get(next).entity());
            if (next > from && bytes + size > laterBatchBytes) {
                write(items.subList(from, next), true);
                from = next;
                bytes = 0;
            }
            bytes += size;
        }
        write(items.subList(from, items.size()), true);
    }

    private int attempt(List<Item> items) {
        try (Transaction transaction = begin.get()) {
            List<Item> changed = changed(items, transaction);
            if (depth != Depth.COMPARE) {
                put(changed, transaction);
            }
            if (depth == Depth.STORE) {
                transaction.commit();
            } else if (depth == Depth.CHECK) {
                check(transaction);
            }
            return changed.size();
        }
    }

    private void put(List<Item> items, Transaction transaction) {
        List<Key> keys = transaction.putAll(items.stream()
                .map(item -> depth == Depth.CHECK ? withStandInId(item) : item.entity())
                .toList());
        for (int i = 0; i < keys.size(); i++) {
            lines.put(keys.get(i), items.get(i).line());
        }
    }

    /** Generating an id would change the store. */
    private static Entity withStandInId(Item item) {
        Entity entity = item.entity();
        return entity.key().isComplete()
                ? entity
                : entity.withKey(Key.of(entity.key().kind(), "new in line " + item.line())
                        .inNamespace(entity.key().namespace())
                        .withParent(entity.key().parent()));
    }

    private void check(Transaction transaction) {
        try {
            transaction.checkConstraints();
        } catch (ConstraintException e) {
            // The target may be in an earlier batch, which a dry run has not stored.
            if (e.rule() != ConstraintException.Rule.REFERENCE || stored == 0) {
                throw e;
            }
        }
    }

    private List<Item> changed(List<Item> items, Transaction transaction) {
        lines.clear();
        for (Item item : items) {
            Key key = item.entity().key();
            if (key.isComplete() && lines.put(key, item.line()) != null) {
                if (allowsRepeats) {
                    // The batch is then halved until the two are apart.
                    throw new IllegalArgumentException(key + " comes twice.");
                }
                throw new ConstraintException(
                        ConstraintException.Rule.ALREADY_EXISTS, key, key + " is in the file twice. Take one out.");
            }
        }
        Map<Key, Entity> existing = transaction.getAll(lines.keySet());
        List<Item> changed = new ArrayList<>(items.size());
        for (Item item : items) {
            Key key = item.entity().key();
            Entity old = existing.get(key);
            Entity entity = versions.raised(old, item.entity());
            if (!entity.equals(old)) {
                if (old != null && !options.overwrite()) {
                    throw new ConstraintException(
                            ConstraintException.Rule.ALREADY_EXISTS,
                            key,
                            key
                                    + " exists already, with other content. To replace such entities, import with the option to overwrite.");
                }
                changed.add(new Item(entity, item.line()));
            }
        }
        return changed;
    }

    /** The failure to throw if a load cannot go on: it says what has been stored. */
    public BulkLoad.Failure failure(long line, RuntimeException cause) {
        return new BulkLoad.Failure(
                line, depth == Depth.STORE ? stored : 0, depth == Depth.STORE ? lastLine : 0, cause);
    }
}
