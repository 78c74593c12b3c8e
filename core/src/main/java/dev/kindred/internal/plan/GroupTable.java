package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.spill.ExternalSorter;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.internal.spill.RowFormat;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * As many groups as fit into a share of memory. Rows are added first, and the finished groups then taken in the order in
 * which they began.
 *
 * <p>A single group may have more values than fit. So the values of a median or a list go to a sorter, as do those of a
 * DISTINCT aggregate once the share is full. Each goes as a row that starts with the number of its accumulator.
 */
final class GroupTable implements Rows {
    private static final int BYTES_PER_GROUP = 96;
    private static final int BYTES_PER_ACCUMULATOR = 128;
    private static final int BYTES_PER_SEEN_VALUE = 48;

    private final List<Aggregate> aggregates;
    private final List<Expr> carried;
    private final ExecutionState state;
    private final MemoryBudget.Share share;
    private final Map<@Nullable Object, Group> byIdentity = new HashMap<>();
    private final List<Group> groups = new ArrayList<>(1);

    /** It is the only one of a query without keys, as most subqueries are. */
    private @Nullable Group ofNull;

    /** It stays full, so that no group or value is both here and in a sorter. */
    private boolean full;

    private @Nullable ExternalSorter unseen;
    private @Nullable ExternalSorter listed;
    private @Nullable Group last;
    private int taken;

    private record Group(Object[] first, @Nullable Object carried, Aggregate.Accumulator[] accumulators) {}

    GroupTable(List<Aggregate> aggregates, List<Expr> carried, ExecutionState state) {
        this.aggregates = aggregates;
        this.carried = carried;
        this.state = state;
        this.share = state.budget().largeShare();
    }

    /** False if the row would begin a group, and there is no room for one. */
    boolean add(@Nullable Object identity, Object[] row) {
        Group group = identity == null ? ofNull : byIdentity.get(identity);
        if (group == null && !hasRoom()) {
            return false;
        }
        if (group == null) {
            group = begin(row, carried.isEmpty() ? null : Grouping.identity(carried, row, state));
            if (identity == null) {
                ofNull = group;
            } else {
                byIdentity.put(identity, group);
            }
            share.add(BYTES_PER_GROUP
                    + (long) BYTES_PER_ACCUMULATOR * aggregates.size()
                    + (identity == null ? 0 : RowFormat.sizeOf(identity) + RowFormat.sizeOf(row)));
        }
        last = group;
        addToLast(row);
        return true;
    }

    /** Adds a row to the group of the row before. */
    @SuppressWarnings("ReferenceEquality")
    void addToLast(Object[] row) {
        Group group = requireNonNull(last);
        if (!carried.isEmpty()
                && row != group.first
                && !Objects.equals(Grouping.identity(carried, row, state), group.carried)) {
            throw new PersistenceException("The query selects or sorts by a value that differs within a group."
                    + " Add it to GROUP BY, or put it in an aggregate such as max().");
        }
        for (Aggregate.Accumulator accumulator : group.accumulators) {
            accumulator.add(row, this, state);
        }
    }

    /** Without keys, even no rows are a group. */
    void addIfEmpty(Object[] outer) {
        if (groups.isEmpty()) {
            begin(outer, null);
        }
    }

    private boolean hasRoom() {
        full = full || share.isFull();
        return !full;
    }

    private Group begin(Object[] row, @Nullable Object alongside) {
        Aggregate.Accumulator[] accumulators = new Aggregate.Accumulator[aggregates.size()];
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i] = aggregates.get(i).new Accumulator(groups.size() * accumulators.length + i);
        }
        Group group = new Group(row, alongside, accumulators);
        groups.add(group);
        return group;
    }

    /** Makes room to remember that a DISTINCT aggregate has seen a value, if there is any. */
    boolean reserve(@Nullable Object identity) {
        if (hasRoom()) {
            share.add(BYTES_PER_SEEN_VALUE + RowFormat.sizeOf(identity));
        }
        return !full;
    }

    /** Keeps a value that could not be remembered, to give it back to its accumulator once. */
    void defer(@Nullable Object identity, Object[] entry) {
        if (unseen == null) {
            unseen = new ExternalSorter(state.budget(), RowFormat::compareKeys).distinct();
        }
        unseen.add(new Object[] {RowFormat.keyOf(new Object[] {entry[0], identity}), entry});
    }

    void list(Object[] entry) {
        if (listed == null) {
            listed = new ExternalSorter(state.budget(), (a, b) -> {
                int order = Integer.compare((Integer) a[0], (Integer) b[0]);
                return order != 0
                        ? order
                        : aggregates.get((Integer) a[0] % aggregates.size()).compareEntries(a, b);
            });
        }
        listed.add(entry);
    }

    /** The next of the listed values. Each accumulator takes all of its own, in turn. */
    Object[] nextListed() {
        return requireNonNull(requireNonNull(listed).next());
    }

    @Override
    public Object @Nullable [] next() {
        for (Object[] deferred; unseen != null && (deferred = unseen.next()) != null; ) {
            Object[] entry = (Object[]) deferred[1];
            int number = (Integer) entry[0];
            groups.get(number / aggregates.size())
                    .accumulators[number % aggregates.size()]
                    .addDeferred(entry, this);
        }
        if (taken == groups.size()) {
            close();
            return null;
        }
        Group group = groups.get(taken++);
        Object[] row = group.first.clone();
        for (int i = 0; i < aggregates.size(); i++) {
            row[aggregates.get(i).slot()] = group.accumulators[i].result(this);
        }
        return row;
    }

    @Override
    public void close() {
        groups.clear();
        byIdentity.clear();
        taken = 0;
        share.clear();
        if (unseen != null) {
            unseen.close();
        }
        if (listed != null) {
            listed.close();
        }
    }
}
