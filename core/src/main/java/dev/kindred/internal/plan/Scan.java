package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Sort;
import dev.kindred.internal.model.ClassModel;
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
        @Nullable Keys parents,
        Expr condition,
        Restriction restriction,
        Restriction hint,
        List<Sort> sorts,
        boolean keysSuffice,
        boolean paged)
        implements Step {
    @Override
    public Rows apply(Rows input, long wanted, Run run) {
        note(run);
        return input.flatMap(row -> open(row, Pushed.ALWAYS, new Window(0, Window.UNLIMITED, wanted), run));
    }

    int slot() {
        return source.slot();
    }

    ClassModel type() {
        return source.type();
    }

    void note(Run run) {
        run.note(source, "scan " + type());
    }

    private Pushed bind(Object[] row, Pushed extra, Run run) {
        Pushed own = restriction.bind(row, run);
        if (own.isNever() || extra.isNever()) {
            return Pushed.NEVER;
        }
        Pushed all = Pushed.all(List.of(own, hint.bind(row, run), extra));
        return new Pushed(all.filter(), own.exact(), all.branches(), all.depth());
    }

    Query query(Pushed pushed) {
        Query all = pushed.filter() == null ? type().query() : type().query().where(pushed.filter());
        return sorts.isEmpty() && !paged ? all.inAnyOrder() : all.orderBy(sorts.toArray(Sort[]::new));
    }

    private List<Query> queries(Object[] row, Pushed pushed, Run run) {
        if (pushed.isNever()) {
            return List.of();
        }
        if (parents == null) {
            run.work().checkRivals(type().kind(), null);
        }
        Query query = run.isCached() ? query(pushed).cached() : query(pushed);
        return parents == null
                ? List.of(query)
                : run.work().locate(parents.references(row, run)).values().stream()
                        .sorted()
                        .map(query::childrenOf)
                        .toList();
    }

    /** @param extra narrows the scan further, and is not tested again */
    Rows open(Object[] row, Pushed extra, Window window, Run run) {
        Pushed pushed = bind(row, extra, run);
        List<Query> queries = queries(row, pushed, run);
        if (pushed.exact() && queries.size() == 1 && !window.isAll()) {
            return read(queries.get(0).offset(window.offset()).limit(window.limit()), true, row, run);
        }
        int expected = window.wanted() > Integer.MAX_VALUE ? 0 : (int) window.wanted();
        return Rows.concat(queries.stream()
                        .<Supplier<Rows>>map(query -> () -> read(query.expecting(expected), pushed.exact(), row, run))
                        .toList())
                .slice(window);
    }

    /** The number of entities, if the datastore can count them unread. */
    OptionalLong count(Object[] row, Run run) {
        Pushed pushed = bind(row, Pushed.ALWAYS, run);
        // A count does not say how it ran, so a traced run reads the same index entries as keys.
        return pushed.exact() && !run.isTraced()
                ? OptionalLong.of(queries(row, pushed, run).stream()
                        .mapToLong(run.work().transaction()::count)
                        .sum())
                : OptionalLong.empty();
    }

    private Rows read(Query query, boolean exact, Object[] row, Run run) {
        Query positioned = paged ? query.startAt(run.start()) : query;
        Results results = run.work().transaction().run(exact && keysSuffice ? positioned.keysOnly() : positioned);
        if (paged) {
            run.startAt(results.cursor());
        }
        Rows rows = new Rows() {
            private boolean closed;

            @Override
            public Object @Nullable [] next() {
                if (closed || !results.hasNext()) {
                    return null;
                }
                run.checkTime();
                Entity entity = results.next();
                run.work().noteKey(entity.key());
                Object[] extended = Rows.with(row, slot(), entity);
                if (paged) {
                    extended[Run.CURSOR_SLOT] = results.cursor();
                }
                return extended;
            }

            @Override
            public void close() {
                if (!closed) {
                    closed = true;
                    run.noteRead(source, results);
                    results.close();
                }
            }
        };
        return run.locking(exact ? rows : rows.filter(extended -> condition.holds(extended, run)), source);
    }
}
