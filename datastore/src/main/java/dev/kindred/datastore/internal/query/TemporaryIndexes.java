package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.internal.spill.SpillMap;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hash indexes that last for one snapshot of one transaction. A transaction cannot read an index that was built after it
 * began, so without these a loop of lookups, such as a join in SQL, would scan its kind for each. One is made when
 * queries with equalities on the same properties have wasted as much as it costs, and it spills like any hash table.
 */
public final class TemporaryIndexes implements AutoCloseable {
    private static final int QUERIES_BEFORE_BUILDING = 4;
    private static final int WASTE_BEFORE_BUILDING = 2_000;
    private static final int MOST_INDEXES = 8;

    /** Of one entity's values, or of one query's. */
    private static final int MOST_COMBINATIONS = 10_000;

    private final View view;
    private final Map<Shape, Tally> tallies = new HashMap<>();
    private final Map<Shape, SpillMap> built = new HashMap<>();

    private record Shape(Mode mode, long catalog, String kind, String namespace, List<String> properties) {}

    private static final class Tally {
        int queries;
        long wasted;
        long nextAttempt = WASTE_BEFORE_BUILDING;
    }

    public TemporaryIndexes(View view) {
        this.view = view;
    }

    public boolean isOf(View other) {
        return view.equals(other);
    }

    /** Null if no such index could serve the query. */
    private static @Nullable Shape shapeOf(QueryExecution execution) {
        Query query = execution.query;
        if (execution.branches.size() != 1 || query.kind() == null || query.ancestor() != null) {
            return null;
        }
        Branch branch = execution.branches.get(0);
        List<String> properties = branch.equalities().stream()
                .map(equality -> equality.property)
                .distinct()
                .toList();
        return properties.isEmpty() || branch.search() != null
                ? null
                : new Shape(execution.mode, execution.catalog.version(), query.kind(), query.namespace(), properties);
    }

    void note(QueryExecution execution, long wasted) {
        Shape shape = shapeOf(execution);
        if (shape != null) {
            Tally tally = tallies.computeIfAbsent(shape, unused -> new Tally());
            tally.queries++;
            tally.wasted += wasted;
        }
    }

    /** The paths of entities among which are all of a query's results, for each combination of its values; or null. */
    @Nullable
    List<Iterator<?>> find(QueryExecution execution, Settings settings) {
        Shape shape = tallies.isEmpty() ? null : shapeOf(execution);
        Tally tally = shape == null ? null : tallies.get(shape);
        if (shape == null || tally == null) {
            return null;
        }
        if (!built.containsKey(shape)
                && built.size() < MOST_INDEXES
                && tally.queries >= QUERIES_BEFORE_BUILDING
                && tally.wasted >= tally.nextAttempt) {
            tally.nextAttempt = 2 * tally.wasted;
            build(shape, tally.wasted, execution, settings);
        }
        SpillMap index = built.get(shape);
        Branch branch = execution.branches.get(0);
        List<byte[]> keys = index == null
                ? null
                : keys(shape, name -> branch.equalitiesOn(name).get(0).ranks.keySet());
        return index == null || keys == null
                ? null
                : keys.stream()
                        .<Iterator<?>>map(key -> index.get(Bytes.copyOf(key)))
                        .toList();
    }

    /** Gives up on a kind that has more entities than it may read. */
    private void build(Shape shape, long mostEntities, QueryExecution execution, Settings settings) {
        KindInfo kind = execution.catalog.kind(shape.kind);
        if (kind == null || view.exactCatalog().version() != shape.catalog) {
            return;
        }
        SpillMap index = new SpillMap(new MemoryBudget(settings));
        Predicate<String> used = ColumnScan.storedNames(execution.query, kind);
        long[] read = {0};
        boolean whole = view.readEntities(kind, shape.namespace, stored -> {
            Entity part = view.partOf(stored, used);
            List<byte[]> keys = keys(shape, name -> List.of(execution.matcher.orderedValues(part, name)));
            if (keys != null) {
                byte[] path = KeyPaths.encode(stored.key());
                keys.stream().map(Bytes::copyOf).distinct().forEach(key -> index.put(key, path));
            }
            return keys != null && ++read[0] <= mostEntities;
        });
        execution.fetcher.entities += read[0];
        if (whole) {
            index.finish();
            built.put(shape, index);
        } else {
            index.close();
        }
    }

    /** Null if there are too many. */
    private static @Nullable List<byte[]> keys(Shape shape, Function<String, Collection<byte[]>> valuesOf) {
        List<byte[]> keys = List.of(ByteArrays.EMPTY);
        for (String property : shape.properties) {
            Collection<byte[]> values = valuesOf.apply(property);
            if ((long) keys.size() * values.size() > MOST_COMBINATIONS) {
                return null;
            }
            keys = keys.stream()
                    .flatMap(start -> values.stream().map(value -> ByteArrays.concat(start, value)))
                    .toList();
        }
        return keys;
    }

    @Override
    public void close() {
        built.values().forEach(SpillMap::close);
    }
}
