package dev.kindred.benchmarks.patterns;

import dev.kindred.datastore.patterns.DataSeries;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** A measurement a minute, in one entity for each day. */
public class SeriesRanges extends OnStore {
    private static final DataSeries SERIES = DataSeries.of(OWNER, "load", Duration.ofDays(1));
    private static final int MINUTES = 24 * 60;

    @Param({"10", "1000"})
    public int days;

    private long added;

    private static Instant at(long day, long minute) {
        return Instant.ofEpochSecond((day * MINUTES + minute) * 60);
    }

    @Override
    void fill() {
        IntStream.range(0, days)
                .forEach(day -> SERIES.putAll(
                        datastore,
                        IntStream.range(0, MINUTES)
                                .mapToObj(minute -> new DataSeries.Measurement(at(day, minute), minute))
                                .toList()));
    }

    @Benchmark
    public void readWeek() {
        try (Stream<DataSeries.Measurement> week = SERIES.read(datastore, at(days / 5, 0), at(days / 5 + 7, 0))) {
            expect(7 * MINUTES, week.count());
        }
    }

    @Benchmark
    public void add() {
        SERIES.add(datastore, at(days - 1, 0), 1);
        added++;
    }

    @Override
    void verify() {
        try (Stream<DataSeries.Measurement> minute = SERIES.read(datastore, at(days - 1, 0), at(days - 1, 1))) {
            expect(added, (long) minute.findFirst().orElseThrow().value());
        }
    }
}
