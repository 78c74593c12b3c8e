package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.table.IdOrder;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.work.UnstoredEntities;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds the entities that a datastore query finds, and runs that query for each row.
 *
 * @param parents if not null, only their children are read
 * @param condition what must hold besides; it is tested on each entity unless its restriction turns out exact
 * @param hint a restriction that follows from conditions which later steps test
 *
 * @param paged whether it starts at the run's cursor, and leaves one in each row
 */
record Scan(
        Source.Entities source,
        @Nullable KeyLookup parents,
        Expr condition,
        Restriction restriction,
        Restriction hint,
        List<Sort> sorts,
        Projection projection,
        boolean paged)
        implements Step {
    /** Starting a query takes about as long as reading so many rows. */
    static final int QUERY_COST = 20;

    /** Knowing where an owned entity lies spares locating it, but a report seldom goes back to what it has read. */
    private static final int NOTED_KEYS = 1_000;

    /** A scan that gives every entity of the class, with some of its properties or else all. */
    static Scan ofAll(Source.Entities source, @Nullable Set<String> properties) {
        Restriction none = new Restriction.Combination(true, List.of());
        return new Scan(
                source,
                null,
                Constant.TRUE,
                none,
                none,
                List.of(),
                new Projection(properties, Set.of(), properties),
                false);
    }

    @Override
    public Rows apply(Rows input, long wanted, ExecutionState state) {
        note(state);
        return input.flatMap(row -> open(row, PushedFilter.ALWAYS, new RowRange(0, RowRange.UNLIMITED, wanted), state));
    }

    int slot() {
        return source.slot();
    }

    ClassModel type() {
        return source.type();
    }

    void note(ExecutionState state) {
        state.note(source, () -> "scan " + type());
    }

    private PushedFilter bind(Object[] row, PushedFilter extra, ExecutionState state) {
        PushedFilter own = restriction.bind(row, state);
        if (own.isNever() || extra.isNever()) {
            return PushedFilter.NEVER;
        }
        PushedFilter all = PushedFilter.all(List.of(own, hint.bind(row, state), extra));
        return new PushedFilter(all.filter(), own.exact(), all.branches(), all.depth());
    }

    Query query(PushedFilter pushed) {
        Query all = pushed.filter() == null ? type().query() : type().query().where(pushed.filter());
        return sorts.isEmpty() && !paged ? all.inAnyOrder() : all.orderBy(sorts.toArray(Sort[]::new));
    }

    private List<Query> queries(Object[] row, PushedFilter pushed, ExecutionState state) {
        return queries(parents == null || pushed.isNever() ? Set.of() : parents.references(row, state), pushed, state);
    }

    private List<Query> queries(Collection<Key> owners, PushedFilter pushed, ExecutionState state) {
        if (pushed.isNever()) {
            return List.of();
        }
        if (parents == null) {
            UnstoredEntities.checkNamesakes(state.work(), type().kind(), null);
        }
        Query query = state.isCached() ? query(pushed).cached() : query(pushed);
        return parents == null
                ? List.of(query)
                : state.work().locate(owners).values().stream()
                        .sorted()
                        .map(query::childrenOf)
                        .toList();
    }

    /** @param extra narrows the scan further, and is not tested again */
    Rows open(Object[] row, PushedFilter extra, RowRange range, ExecutionState state) {
        PushedFilter pushed = bind(row, extra, state);
        if (parents != null && parents.isLarge(row, state)) {
            return parents.sorted(row, state)
                    .flatMapBatches(
                            range.wanted(),
                            batch -> readAll(
                                    queries(
                                            batch.stream()
                                                    .map(owner -> (Key) owner[0])
                                                    .toList(),
                                            pushed,
                                            state),
                                    pushed.exact(),
                                    false,
                                    row,
                                    state))
                    .slice(range);
        }
        List<Query> queries = queries(row, pushed, state);
        if (pushed.exact() && queries.size() == 1 && !range.isAll() && !state.locks(source)) {
            return read(queries.get(0).offset(range.offset()).limit(range.limit()), true, false, row, state);
        }
        int expected = range.wanted() > Integer.MAX_VALUE ? 0 : (int) range.wanted();
        return readAll(
                        queries.stream().map(query -> query.expecting(expected)).toList(),
                        pushed.exact(),
                        expected == 0,
                        row,
                        state)
                .slice(range);
    }

    private Rows readAll(List<Query> queries, boolean exact, boolean whole, Object[] row, ExecutionState state) {
        return Rows.concat(queries.stream()
                .<Supplier<Rows>>map(query -> () -> read(query, exact, whole, row, state))
                .toList());
    }

    /** The number of entities, if the datastore can count them unread. */
    OptionalLong count(Object[] row, ExecutionState state) {
        PushedFilter pushed = bind(row, PushedFilter.ALWAYS, state);
        // A count does not say how it ran, so a traced run reads the same index entries as keys.
        return pushed.exact()
                        && !state.isTraced()
                        && !state.locks(source)
                        && (parents == null || !parents.isLarge(row, state))
                ? OptionalLong.of(queries(row, pushed, state).stream()
                        .mapToLong(state.work().transaction()::count)
                        .sum())
                : OptionalLong.empty();
    }

    /** @param whole whether all results are wanted */
    private Rows read(Query query, boolean exact, boolean whole, Object[] row, ExecutionState state) {
        Query positioned = paged ? query.startAt(state.start()) : query;
        // Where the condition alone picks the entities, only those that it picks are decoded whole.
        boolean completes =
                !exact && projection.later() == null && query.filters().isEmpty();
        Set<String> needed = exact ? projection.later() : completes ? projection.tested() : projection.both();
        Query narrowed = needed == null
                ? positioned
                : needed.isEmpty() && exact ? positioned.keysOnly() : positioned.needing(needed);
        Results results = state.reading(source, () -> state.run(narrowed));
        boolean located = type().kind().ownerKind() != null && projection.later() == null;
        if (paged) {
            state.startAt(results.cursor());
        }
        Iterator<Entity> passing = exact ? results : passing(results, completes, row.clone(), state);
        Iterator<Entity> entities = whole && query.isInAnyOrder() ? new IdOrder(passing) : passing;
        Rows rows = new Rows() {
            private boolean closed;
            private long given;

            @Override
            public Object @Nullable [] next() {
                state.checkTime();
                if (closed || !entities.hasNext()) {
                    return null;
                }
                Entity entity = entities.next();
                if (located || given++ < NOTED_KEYS) {
                    state.work().noteKey(entity.key());
                }
                Object[] extended = Rows.with(row, slot(), entity);
                if (paged) {
                    extended[ExecutionState.CURSOR_SLOT] = results.cursor();
                }
                return extended;
            }

            @Override
            public void close() {
                if (!closed) {
                    closed = true;
                    state.noteRead(source, results);
                    state.charge(source, QUERY_COST + results.rowsRead());
                    results.close();
                }
            }
        };
        return state.locking(rows, source);
    }

    /** The results for which the condition holds, which is tested in a row of their own. */
    private Iterator<Entity> passing(Results results, boolean completes, Object[] tested, ExecutionState state) {
        return new Iterator<>() {
            private @Nullable Entity upcoming;

            @Override
            public boolean hasNext() {
                while (upcoming == null && results.hasNext()) {
                    state.checkTime();
                    Entity entity = results.next();
                    tested[slot()] = entity;
                    if (condition.holds(tested, state)) {
                        upcoming = completes ? results.whole(entity) : projection.trim(entity);
                    }
                }
                return upcoming != null;
            }

            @Override
            public Entity next() {
                Entity entity = hasNext() ? upcoming : null;
                if (entity == null) {
                    throw new NoSuchElementException();
                }
                upcoming = null;
                return entity;
            }
        };
    }
}
