package dev.kindred.internal.plan;

import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.internal.spill.SpillMap;
import dev.kindred.internal.model.KindModel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All entities of a source by their key in a join, for one run.
 *
 * <p>Looking up each row's matches wins for a few rows, and reading the whole kind once wins for many; no statistics tell
 * which it will be. So the table is filled as the lookups go on, by a few entities for each that they read, and takes over
 * once it is whole. That costs a small multiple of the better choice, and keeps a join or a correlated subquery linear even
 * where each lookup is a scan. A plan whose last run got the whole table starts with that run's allowance.
 */
final class JoinTable implements AutoCloseable {
    /** Lookups that have read fewer rows than this are no reason to start. */
    private static final int FREE_COST = 1_000;

    /** A serializable transaction conflicts with any write to a kind that it has scanned, so only a large job does that. */
    private static final int FREE_COST_IF_GUARDED = 20_000;

    /** So many entities are scanned, for a few of their properties, in the time that one is looked up. */
    private static final int SCANNED_PER_LOOKUP = 8;

    /** The transaction remembers each key that it looks up, so past this many the table is filled much faster. */
    private static final int MANY_LOOKUPS = 50_000;

    private final HashJoin join;
    private final ExecutionState state;
    private @Nullable SpillMap table;
    private @Nullable Rows unread;
    private long scanned;
    private boolean whole;
    private long demand;

    JoinTable(HashJoin join, ExecutionState state) {
        this.join = join;
        this.state = state;
    }

    /** Reads up to so many in all of the entities that the datastore finds for the source's own conditions. */
    @Nullable
    SpillMap readFound(Object[] row, long most) {
        if (unread == null) {
            unread = join.all().open(row, PushedFilter.ALWAYS, RowRange.ALL, state);
        }
        return fill(unread, Constant.TRUE, most);
    }

    /**
     * Reads as much of the kind as the lookups have paid for. Null means that the caller has to go on with them.
     *
     * @param coming about how many rows its next lookups will read
     */
    @Nullable
    SpillMap readPaidFor(Object[] row, long coming) {
        if (whole) {
            demand += coming;
            return table;
        }
        long spent = state.charge(join.all().source(), 0) + coming;
        // An explanation should not depend on what ran before.
        long earlier = state.isTraced() ? 0 : join.lastDemand().get();
        if (spent < (earlier > 0 ? FREE_COST / 5 : FREE_COST) || !mayScan(spent)) {
            return null;
        }
        Set<String> properties = join.all().projection().both();
        if (unread == null) {
            // Its own conditions are tested here, since the datastore might read far for one entity that passes them.
            unread = Scan.ofAll(join.all().source(), properties).open(row, PushedFilter.ALWAYS, RowRange.ALL, state);
        }
        demand = spent;
        long rate = (properties == null ? 1 : SCANNED_PER_LOOKUP) * (spent > MANY_LOOKUPS ? 8L : 1L);
        return fill(unread, join.all().condition(), rate * (spent + earlier));
    }

    private boolean mayScan(long spent) {
        KindModel kind = join.all().type().kind();
        return !state.work().settings().mode().limitsQueries()
                && !state.locks(join.all().source())
                && !state.isCached()
                && !kind.isSubselect()
                && kind.namesakes().isEmpty()
                && (spent > FREE_COST_IF_GUARDED || state.work().transaction().isolation() != Isolation.SERIALIZABLE);
    }

    private @Nullable SpillMap fill(Rows rows, Expr condition, long most) {
        table = table != null ? table : new SpillMap(state.budget());
        for (; !whole && scanned < most; scanned++) {
            Object[] found = rows.next();
            if (found == null) {
                whole = true;
                rows.close();
                table.finish();
                boolean spilled = table.hasSpilled();
                if (spilled || demand > 0) {
                    state.note(
                            this,
                            () -> "hold " + join.all().type() + (spilled ? " in a temporary file" : " in memory"));
                }
            } else if (condition.holds(found, state)) {
                join.put(found, table, state);
            }
        }
        return whole ? table : null;
    }

    void noteMatch() {
        state.noteEffort(1);
        demand++;
    }

    @Override
    public void close() {
        long learnt = whole ? demand : 0;
        if (join.lastDemand().get() != learnt) {
            join.lastDemand().set(learnt);
        }
        if (table != null) {
            table.close();
        }
        if (unread != null) {
            unread.close();
        }
    }
}
