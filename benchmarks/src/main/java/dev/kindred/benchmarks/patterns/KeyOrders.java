package dev.kindred.benchmarks.patterns;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.patterns.InsertionWalk;
import dev.kindred.datastore.patterns.ScatteredKeys;
import dev.kindred.datastore.patterns.SortableKey;
import dev.kindred.datastore.patterns.TimeOrderedIds;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Reads and writes under sortable, time-ordered and scattered keys, in kinds that hold so many events already. */
public class KeyOrders extends OnStore {
    private static final InsertionWalk WALK = InsertionWalk.byKey(Query.kind("Ordered"), Duration.ZERO);

    @Param({"1000", "100000"})
    public int events;

    private @Nullable Cursor halfway;
    private int orderedCount;
    private int scatteredCount;

    private static Entity event(Key key) {
        return Entity.builder(key)
                .setUnindexed("text", "Something has happened.")
                .build();
    }

    private Entity ordered(int unused) {
        orderedCount++;
        return event(TimeOrderedIds.nextKey("Ordered"));
    }

    private Entity scattered(int unused) {
        return event(ScatteredKeys.of("Scattered", Integer.toString(scatteredCount++)));
    }

    @Override
    void fill() {
        putInBatches(
                events,
                i -> event(SortableKey.EMPTY
                        .desc(Instant.ofEpochSecond(i))
                        .asc("user")
                        .toKey("Logged")));
        putInBatches(events, this::ordered);
        putInBatches(events, this::scattered);
        halfway = WALK.next(datastore, events / 2, null).next();
    }

    @Benchmark
    public void newest20() {
        expect(20, datastore.list(Query.kind("Logged").limit(20)).size());
    }

    @Benchmark
    public void walk100() {
        expect(100, WALK.next(datastore, 100, halfway).items().size());
    }

    @Benchmark
    public void put100Ordered() {
        putInBatches(100, this::ordered);
    }

    @Benchmark
    public void put100Scattered() {
        putInBatches(100, this::scattered);
    }

    @Override
    void verify() {
        expect(orderedCount, datastore.count(Query.kind("Ordered")));
        expect(scatteredCount, datastore.count(Query.kind("Scattered")));
    }
}
