package dev.kindred.benchmarks.patterns;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.patterns.DenseSequence;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Pages of 20 among numbered entries, of which every tenth has been deleted. */
public class SequencePages extends OnStore {
    private static final DenseSequence NUMBERS = DenseSequence.of(OWNER, "entries");
    private static final int PAGE = 20;

    @Param({"1000", "100000"})
    public int entries;

    private long drawn;

    @Override
    void fill() {
        for (int from = 0; from < entries; from += 1_000) {
            datastore.runInTransaction(transaction -> {
                Datastore joined = datastore.joining(() -> transaction);
                for (int i = 0; i < 1_000; i++) {
                    Key key = NUMBERS.nextKey(joined, "Entry");
                    if (key.id() % 10 == 0) {
                        NUMBERS.release(joined, key.id());
                    } else {
                        joined.put(Entity.builder(key)
                                .set("title", "Entry " + key.id())
                                .build());
                    }
                }
            });
        }
    }

    private void read(long page) {
        expect(
                PAGE,
                datastore
                        .list(NUMBERS.page(datastore, page, PAGE).orElseThrow().children(OWNER, "Entry"))
                        .size());
    }

    private long lastPageNumber() {
        return entries * 9L / 10 / PAGE;
    }

    @Benchmark
    public void firstPage() {
        read(1);
    }

    @Benchmark
    public void lastPage() {
        read(lastPageNumber());
    }

    @Benchmark
    public void lastPageByOffset() {
        Query page = Query.kind("Entry")
                .childrenOf(OWNER)
                .offset((lastPageNumber() - 1) * PAGE)
                .limit(PAGE);
        expect(PAGE, datastore.list(page).size());
    }

    @Benchmark
    public void next() {
        expect(entries + ++drawn, NUMBERS.next(datastore));
    }
}
