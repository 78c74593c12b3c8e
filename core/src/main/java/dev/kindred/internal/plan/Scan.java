package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.table.IdOrder;
import dev.kindred.internal.model.ClassModel;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds the entities that a datastore query finds, and runs that query for each row.
 *
 * @param parents if not null, only their children are read
 * @param condition what must hold besides; it is tested on each entity unless its restriction turns out exact
 * @param hint a restriction that follows from conditions which later steps test
 * @param keysSuffice whether nothing but the condition reads more of an entity than its key
 * @param paged whether it starts at the run's cursor, and leaves one in each row
 */
record Scan(
        Source.Entities source,
        @Nullable KeyLookup parents,
        Expr condition,
        Restriction restriction,
        Restriction hint,
        List<Sort> sorts,
        boolean keysSuffice,
        boolean paged)
        implements Step {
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
        state.note(source, "scan " + type());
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
        if (pushed.isNever()) {
            return List.of();
        }
        if (parents == null) {
            state.work().checkNamesakes(type().kind(), null);
        }
        Query query = state.isCached() ? query(pushed).cached() : query(pushed);
        return parents == null
                ? List.of(query)
                : state.work().locate(parents.references(row, state)).values().stream()
                        .sorted()
                        .map(query::childrenOf)
                        .toList();
    }

    /** @param extra narrows the scan further, and is not tested again */
    Rows open(Object[] row, PushedFilter extra, RowRange range, ExecutionState state) {
        PushedFilter pushed = bind(row, extra, state);
        List<Query> queries = queries(row, pushed, state);
        if (pushed.exact() && queries.size() == 1 && !range.isAll() && !state.locks(source)) {
            return read(queries.get(0).offset(range.offset()).limit(range.limit()), true, false, row, state);
        }
        int expected = range.wanted() > Integer.MAX_VALUE ? 0 : (int) range.wanted();
        return Rows.concat(queries.stream()
                        .<Supplier<Rows>>map(query ->
                                () -> read(query.expecting(expected), pushed.exact(), expected == 0, row, state))
                        .toList())
                .slice(range);
    }

    /** The number of entities, if the datastore can count them unread. */
    OptionalLong count(Object[] row, ExecutionState state) {
        PushedFilter pushed = bind(row, PushedFilter.ALWAYS, state);
        // A count does not say how it ran, so a traced run reads the same index entries as keys.
        return pushed.exact() && !state.isTraced() && !state.locks(source)
                ? OptionalLong.of(queries(row, pushed, state).stream()
                        .mapToLong(state.work().transaction()::count)
                        .sum())
                : OptionalLong.empty();
    }

    /** @param whole whether all results are wanted */
    private Rows read(Query query, boolean exact, boolean whole, Object[] row, ExecutionState state) {
        Query positioned = paged ? query.startAt(state.start()) : query;
        Results results = state.reading(
                source,
                () -> state.work().transaction().run(exact && keysSuffice ? positioned.keysOnly() : positioned));
        if (paged) {
            state.startAt(results.cursor());
        }
        Iterator<Entity> entities = whole && query.isInAnyOrder() ? new IdOrder(results) : results;
        Rows rows = new Rows() {
            private boolean closed;

            @Override
            public Object @Nullable [] next() {
                if (closed || !entities.hasNext()) {
                    return null;
                }
                state.checkTime();
                Entity entity = entities.next();
                state.work().noteKey(entity.key());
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
                    results.close();
                }
            }
        };
        return state.locking(exact ? rows : rows.filter(extended -> condition.holds(extended, state)), source);
    }
}
