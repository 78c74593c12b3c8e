package dev.kindred.datastore.internal.table;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Sort;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of a table, read as they are needed, by key or through the datastore's indexes. */
public final class TableScan implements Iterator<TableRow>, AutoCloseable {
    /** In the place of the expected rows: the caller only counts them, asks for no column but the wanted ones, and heeds {@link #rowsForEach}. */
    public static final int TO_COUNT = -1;

    private static final int KEYS_PER_READ = 500;

    private final EntityTable table;
    private final EntityReader reader;
    private final Iterator<Supplier<Iterator<Entity>>> reads;
    /** Set if only keys are read: the values that all their entities have. */
    private @Nullable Map<String, Object> fixed;

    private boolean inIdOrder;
    private long rowsForEach = 1;
    private Iterator<Entity> read = Collections.emptyIterator();
    private Iterator<Entity> entities = read;
    private Iterator<TableRow> rows = Collections.emptyIterator();

    private TableScan(EntityTable table, EntityReader reader, List<Supplier<Iterator<Entity>>> reads) {
        this.table = table;
        this.reader = reader;
        this.reads = reads.iterator();
    }

    /** Every row. */
    public static TableScan open(EntityTable table, EntityReader reader) {
        return open(table, reader, List.of(), List.of(), 0);
    }

    /**
     * At least the rows that meet the conditions. The caller has to test them.
     *
     * @param order only columns that {@link ColumnAccess#sortOf} has a property for
     * @param expected how many rows the caller will probably take, or 0
     */
    public static TableScan open(
            EntityTable table,
            EntityReader reader,
            List<ColumnCondition> conditions,
            List<ColumnOrder> order,
            int expected) {
        return open(table, reader, conditions, order, expected, null);
    }

    /**
     * The same, for a caller who wants only some columns. If keys and conditions tell them all, no entity is read.
     *
     * @param wanted their positions; null for all
     */
    public static TableScan open(
            EntityTable table,
            EntityReader reader,
            List<ColumnCondition> conditions,
            List<ColumnOrder> order,
            int expected,
            @Nullable BitSet wanted) {
        Key only = ScanFilters.onlyKey(table, conditions);
        if (only != null) {
            return new TableScan(
                    table,
                    reader,
                    List.of(() ->
                            reader.getAll(List.of(only), table.rows().located()).iterator()));
        }
        ScanFilters found = new ScanFilters(table, reader, conditions);
        List<Supplier<Iterator<Entity>>> reads = new ArrayList<>();
        if (found.keys != null && (order.isEmpty() || found.keys.size() <= 1)) {
            List<Key> keys = List.copyOf(found.keys);
            for (int from = 0; from < keys.size(); from += KEYS_PER_READ) {
                List<Key> batch = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_READ));
                reads.add(() -> reader.getAll(batch, table.rows().located()).iterator());
            }
            return new TableScan(table, reader, reads);
        }
        boolean byParents = found.parents != null && (order.isEmpty() || found.parents.size() <= 1);
        Map<String, Object> fixed = wanted == null ? null : valuesBesideKeys(table, wanted, found);
        Query whole = query(table, reader, found.filters, order, byParents).expecting(Math.max(0, expected));
        Query query = fixed == null ? whole : whole.keysOnly();
        if (byParents) {
            for (Key parent : reader.locate(requireNonNull(found.parents), found.parentsAreLocated)) {
                reads.add(() -> reader.operations().run(query.childrenOf(parent)));
            }
        } else if (fixed != null && expected == TO_COUNT && areProperties(table, requireNonNull(wanted))) {
            // The rows look all alike, so the index need only say how many there are.
            Entity.Builder any =
                    Entity.builder(reader.inNamespace(Key.of(table.rows().kind(), 1)));
            fixed.forEach(any::set);
            TableRow row = new TableRow(reader, any.build());
            TableScan scan = new TableScan(table, reader, List.of());
            scan.fixed = fixed;
            scan.rowsForEach = reader.operations().count(whole);
            scan.rows = scan.rowsForEach == 0
                    ? Collections.emptyIterator()
                    : List.of(row).iterator();
            return scan;
        } else {
            reads.add(() -> reader.operations().run(query));
        }
        TableScan scan = new TableScan(table, reader, reads);
        scan.fixed = fixed;
        // Equal values come in the order of their keys already.
        scan.inIdOrder = order.isEmpty()
                && expected == 0
                && ((table.rows().located() && !byParents)
                        || !found.filters.stream()
                                .allMatch(filter -> filter instanceof Filter.Compare compare
                                        && compare.operator() == Filter.Operator.EQUAL));
        return scan;
    }

    private static boolean areProperties(EntityTable table, BitSet columns) {
        for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
            if (!(holderOf(table.columns().get(i)) instanceof ColumnSource.StoredProperty)) {
                return false;
            }
        }
        return true;
    }

    /** How many rows each one stands for, which is 1 unless the scan is {@link #TO_COUNT}. */
    public long rowsForEach() {
        return rowsForEach;
    }

    private static ColumnSource holderOf(TableColumn column) {
        return column.source() instanceof ColumnSource.IdPart id ? id.reference() : column.source();
    }

    /** The properties that the columns need; null unless the filters fix them all. */
    private static @Nullable Map<String, Object> valuesBesideKeys(EntityTable table, BitSet wanted, ScanFilters found) {
        Map<String, Object> fixed = new HashMap<>();
        for (int i = wanted.nextSetBit(0); i >= 0; i = wanted.nextSetBit(i + 1)) {
            TableColumn column = table.columns().get(i);
            ColumnSource source = holderOf(column);
            if (source instanceof ColumnSource.StoredProperty property
                    && column.type().collation() == Collation.BINARY) {
                Object value = found.fixedValue(property);
                if (value == null) {
                    return null;
                }
                fixed.put(property.path().get(0), value);
            } else if (!(source instanceof ColumnSource.OwnKey || source instanceof ColumnSource.Parent)) {
                return null;
            }
        }
        return table.rows().areEntities() ? fixed : null;
    }

    /** Whether the rows' entities are whole, and not just their keys with the wanted values. */
    public boolean readsEntities() {
        return fixed == null;
    }

    private List<TableRow> rowsOf(Entity found) {
        if (fixed == null) {
            return table.rows().in(found, reader);
        }
        Entity.Builder known = Entity.builder(found.key());
        fixed.forEach(known::set);
        return List.of(new TableRow(reader, known.build()));
    }

    private static Query query(
            EntityTable table, EntityReader reader, List<Filter> filters, List<ColumnOrder> order, boolean siblings) {
        Query query = table.rows().query(reader.namespace());
        for (Filter filter : filters) {
            query = query.where(filter);
        }
        Set<String> sorted = new HashSet<>();
        for (ColumnOrder column : order) {
            String property = requireNonNull(ColumnAccess.sortOf(table, column.column()));
            // The keys of siblings sort as their ids do, which takes no index.
            property = siblings && property.equals(Query.ID) ? Query.KEY : property;
            if (!sorted.contains(Query.KEY) && sorted.add(property)) {
                query = query.orderBy(new Sort(property, column.descending()));
            }
        }
        return order.isEmpty() && !filters.isEmpty() ? query.inAnyOrder() : query;
    }

    /** The number of rows of a table whose rows {@linkplain TableRows#areEntities are entities}. */
    public static long count(EntityTable table, EntityReader reader) {
        return reader.operations().count(table.rows().query(reader.namespace()));
    }

    @Override
    public boolean hasNext() {
        while (!rows.hasNext()) {
            if (entities.hasNext()) {
                rows = rowsOf(entities.next()).iterator();
            } else if (reads.hasNext()) {
                read = reads.next().get();
                entities = inIdOrder ? new IdOrder(read) : read;
            } else {
                return false;
            }
        }
        return true;
    }

    @Override
    public TableRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return rows.next();
    }

    @Override
    public void close() {
        if (read instanceof Results results) {
            results.close();
        }
    }
}
