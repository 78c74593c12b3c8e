package dev.kindred.benchmarks.patterns;

import dev.kindred.datastore.Entity;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** An entity with many indexed properties. */
public class WideEntities extends OnStore {
    @Param({"100", "5000"})
    public int properties;

    private long changes;

    @Override
    void fill() {
        Entity.Builder wide = Entity.builder(OWNER);
        IntStream.range(0, properties).forEach(i -> wide.set("p" + i, i));
        datastore.put(wide.build());
    }

    @Benchmark
    public void get() {
        expect(properties, datastore.get(OWNER).orElseThrow().properties().size());
    }

    @Benchmark
    public void changeOne() {
        datastore.runInTransaction(transaction -> {
            Entity wide = transaction.get(OWNER).orElseThrow();
            transaction.put(wide.with("p0", wide.require("p0", Long.class) + 1));
        });
        changes++;
    }

    @Override
    void verify() {
        expect(changes, datastore.get(OWNER).orElseThrow().require("p0", Long.class));
    }
}
