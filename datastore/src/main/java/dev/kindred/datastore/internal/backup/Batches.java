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
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stores the entities of a file in order, in transactions of bounded size, and knows the line that each came from. */
public final class Batches {
    /** An eighth leaves room for declared indexes, which the estimate does not see. */
    private static final long BATCH_BYTES = Math.min(8 << 20, Limits.TRANSACTION_BYTES / 8);

    /**
     * Large batches pay only where they spare the rewriting of index pages; else they just burden the collector. The first
     * is always large, so that a small file is one transaction on any store.
     */
    private static final long SORTED_BATCH_BYTES = 512 << 10;

    private static final int BYTES_PER_ROW = 120;

    /** How far a batch is taken. */
    public enum Mode {
        /** Compares the entities with the stored ones. */
        COMPARE,
        /** Also checks limits and constraints. */
        CHECK,
        STORE
    }

    private record Item(Entity entity, long line) {}

    private final Supplier<Transaction> begin;
    private final long laterBatchBytes;
    private final BulkLoad.Options options;
    private final Mode mode;
    private final List<Item> pending = new ArrayList<>();

    /** The line of each key in the latest attempt, generated ones included. */
    private final Map<Key, Long> lines = new LinkedHashMap<>();

    private MapperRules versions = MapperRules.of(List.of());
    private long pendingBytes;
    private long stored;
    private long unchanged;
    private long lastLine;

    public Batches(Datastore datastore, Function<Datastore, Transaction> begin, BulkLoad.Options options, Mode mode) {
        this.begin = () -> begin.apply(datastore);
        this.laterBatchBytes = LoadTarget.sorts(datastore) ? SORTED_BATCH_BYTES : BATCH_BYTES;
        this.options = options;
        this.mode = mode;
    }

    /** Has an entity that is overwritten get a higher version, which a restored one must not. */
    public Batches raising(MapperRules rules) {
        versions = rules;
        return this;
    }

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
        } catch (ConstraintException e) {
            throw failure(lines.getOrDefault(e.key(), 0L), e);
        } catch (DatastoreException e) {
            throw failure(0, e);
        }
    }

    private int attempt(List<Item> items) {
        try (Transaction transaction = begin.get()) {
            List<Item> changed = changed(items, transaction);
            if (mode != Mode.COMPARE) {
                put(changed, transaction);
            }
            if (mode == Mode.STORE) {
                transaction.commit();
            } else if (mode == Mode.CHECK) {
                check(transaction);
            }
            return changed.size();
        }
    }

    private void put(List<Item> items, Transaction transaction) {
        List<Key> keys = transaction.putAll(items.stream()
                .map(item -> mode == Mode.CHECK ? withStandInId(item) : item.entity())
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

    public BulkLoad.Failure failure(long line, RuntimeException cause) {
        return new BulkLoad.Failure(line, mode == Mode.STORE ? stored : 0, mode == Mode.STORE ? lastLine : 0, cause);
    }
}
