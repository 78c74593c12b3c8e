package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.internal.spill.SpillMap;
import dev.kindred.internal.work.UnitOfWork;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One execution of a statement: its parameters, what it has computed once and for all, and how it went. */
public final class ExecutionState {
    /** The slot in which the scan of a paged query leaves the position after each entity. */
    public static final int CURSOR_SLOT = 0;

    private final UnitOfWork work;
    private final Object[] parameters;
    private final IdentityHashMap<Object, Object> computed = new IdentityHashMap<>(4);
    private final IdentityHashMap<Source, long[]> costs = new IdentityHashMap<>(2);
    private long effort;
    private @Nullable MemoryBudget budget;
    private @Nullable Instant now;
    private @Nullable Trace trace;
    private @Nullable Cursor cursor;
    private @Nullable Duration timeout;
    private long deadline;
    private @Nullable LockedSources locked;
    private boolean cached;
    private Map<String, Function<String, @Nullable Object>> filters = Map.of();

    /** @param parameters stored values, or {@link ValueList} for a list */
    public ExecutionState(UnitOfWork work, Object[] parameters) {
        this.work = work;
        this.parameters = parameters;
    }

    /** @param enabled by the name of each enabled filter, what gives the values of its parameters */
    public void useFilters(Map<String, Function<String, @Nullable Object>> enabled) {
        filters = enabled;
    }

    Map<String, Function<String, @Nullable Object>> filters() {
        return filters;
    }

    public void traceTo(@Nullable Trace into) {
        trace = into;
    }

    /** Where a paged plan starts; null is before the first result. */
    public void startAt(@Nullable Cursor start) {
        cursor = start;
    }

    /** Where a paged plan started. Once its scan has begun, that is null only if the datastore gives no cursors. */
    public @Nullable Cursor start() {
        return cursor;
    }

    /** Makes the run fail once it reads entities later than this from now. */
    public void limitTime(Duration limit) {
        timeout = limit;
        deadline = System.nanoTime() + limit.toNanos();
    }

    /** Has the results of its datastore queries kept in the cache. */
    public void cacheResults() {
        cached = true;
    }

    public boolean isCached() {
        return cached && trace == null;
    }

    public void lock(LockedSources sources) {
        locked = sources;
    }

    boolean locks(Source.Entities source) {
        return locked != null && locked.slots().contains(source.slot());
    }

    /** Begins to read a source, at the level that is meant for it. */
    <T> T reading(Source.Entities source, Supplier<T> read) {
        return locks(source) ? work.at(requireNonNull(locked).isolation(), read) : read.get();
    }

    /** The same rows, without those whose entity is being locked and is not eligible. */
    Rows locking(Rows rows, Source.Entities source) {
        LockedSources sources = locked;
        return sources == null || !locks(source)
                ? rows
                : rows.filter(row -> {
                    Key key = ((Entity) row[source.slot()]).key();
                    boolean eligible = sources.eligible().test(key);
                    if (eligible) {
                        sources.seen().accept(source.type().kind().referenceTo(key));
                    }
                    return eligible;
                });
    }

    UnitOfWork work() {
        return work;
    }

    @Nullable
    Object parameter(int index) {
        return parameters[index];
    }

    Instant now() {
        if (now == null) {
            now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        }
        return now;
    }

    public MemoryBudget budget() {
        budget = budget != null ? budget : new MemoryBudget(work.settings());
        return budget;
    }

    /** Starts a datastore query, which sorts within this run's budget. */
    Results run(Query query) {
        Transaction transaction = work.transaction();
        return query.sorts().isEmpty() && query.filters().isEmpty()
                ? transaction.run(query)
                : budget().lend(() -> transaction.run(query));
    }

    /** Adds to the rows that have been read to find a source's entities, and returns their number. */
    long charge(Source source, long rows) {
        effort += rows;
        return costs.computeIfAbsent(source, unused -> new long[1])[0] += rows;
    }

    /** Counts rows that have come from memory. */
    void noteEffort(long rows) {
        effort += rows;
    }

    /** The rows that the run has gone through so far. */
    long effort() {
        return effort;
    }

    /** Gives back all that the parts of the plan have kept for the whole run. */
    void release() {
        List<Object> kept = computed.isEmpty() ? List.of() : List.copyOf(computed.values());
        computed.clear();
        for (Object part : kept) {
            if (part instanceof SubqueryResults results) {
                results.close();
            } else if (part instanceof JoinTable table) {
                table.close();
            } else if (part instanceof SpillMap map) {
                map.close();
            }
        }
    }

    /** The value that this part of the plan computed first. */
    <T> T once(Object part, Class<T> type, Supplier<T> compute) {
        Object value = computed.get(part);
        if (value == null) {
            value = compute.get();
            computed.put(part, value);
        }
        return type.cast(value);
    }

    void note(Object part, Supplier<String> description) {
        if (trace != null) {
            trace.note(part, description.get());
        }
    }

    void noteRead(Object part, Results results) {
        if (trace != null) {
            trace.add(part, results.explain());
        }
    }

    Map<Key, Entity> load(Collection<Key> references) {
        checkTime();
        Map<Key, Entity> found = references.isEmpty() ? Map.of() : work.load(references);
        if (trace != null) {
            trace.addEntities(found.size());
        }
        return found;
    }

    boolean isTraced() {
        return trace != null;
    }

    void checkTime() {
        if (timeout != null && System.nanoTime() - deadline > 0) {
            throw new jakarta.persistence.QueryTimeoutException(
                    "The query took longer than its timeout of " + timeout.toSeconds() + " s.");
        }
    }
}
