package dev.kindred.mongodb.internal;

import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.CountOptions;
import com.mongodb.client.model.Field;
import com.mongodb.client.model.Sorts;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** Reads at one cluster time. Outside a commit it is no transaction, and so neither holds anything nor ends after a minute. */
final class MongoSnapshot implements Snapshot {
    /** So many of the longest keys fit one command. */
    static final int KEYS_PER_COMMAND = 1_000;

    private static final int RANGES_PER_COMMAND = 200;
    private static final String KEY_INDEX = "_id_";
    private static final String RANGE_NUMBER = "r";

    private final Cluster cluster;
    private @Nullable ClientSession session;

    /** @param transaction null to take a snapshot at the first read */
    MongoSnapshot(Cluster cluster, @Nullable ClientSession transaction) {
        this.cluster = cluster;
        this.session = transaction;
    }

    private <T extends @Nullable Object> T read(BiFunction<MongoCollection<BsonDocument>, ClientSession, T> command) {
        if (session != null && session.hasActiveTransaction()) {
            return command.apply(cluster.rows(), session);
        }
        try {
            session = session != null ? session : cluster.snapshot();
            return command.apply(cluster.timedRows(), session);
        } catch (MongoException e) {
            throw cluster.failure("Cannot read", e);
        }
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        Map<ByteBuffer, byte[]> found = new HashMap<>();
        for (int from = 0; from < keys.size(); from += KEYS_PER_COMMAND) {
            List<byte[]> some = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_COMMAND));
            find(Rows.among(some), all -> all.limit(some.size()))
                    .forEach(row -> found.put(ByteBuffer.wrap(row.key()), row.value()));
        }
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        keys.forEach(key -> values.add(found.get(ByteBuffer.wrap(key))));
        return values;
    }

    private List<Row> find(Bson filter, UnaryOperator<FindIterable<BsonDocument>> options) {
        return read((rows, at) -> options.apply(
                        rows.find(at, filter).hintString(KEY_INDEX).batchSize(Integer.MAX_VALUE))
                .map(Rows::rowOf)
                .into(new ArrayList<>()));
    }

    private static Bson order(Range range) {
        return range.reverse() ? Sorts.descending(Rows.KEY) : Sorts.ascending(Rows.KEY);
    }

    @Override
    public List<List<Row>> scanAll(List<Range> ranges) {
        List<List<Row>> results = new ArrayList<>();
        List<Integer> asked = new ArrayList<>();
        for (Range range : ranges) {
            if (!range.isEmpty() && range.limit() > 0) {
                asked.add(results.size());
            }
            results.add(new ArrayList<>());
        }
        // A transaction cannot have a union.
        if (asked.size() == 1 || (session != null && session.hasActiveTransaction())) {
            for (int number : asked) {
                Range range = ranges.get(number);
                results.set(
                        number,
                        find(Rows.within(range), all -> all.sort(order(range)).limit(range.limit())));
            }
            return results;
        }
        for (int from = 0; from < asked.size(); from += RANGES_PER_COMMAND) {
            for (BsonDocument found :
                    union(ranges, asked.subList(from, Math.min(asked.size(), from + RANGES_PER_COMMAND)))) {
                results.get(found.getInt32(RANGE_NUMBER).getValue()).add(Rows.rowOf(found));
            }
        }
        // A union promises no order.
        Comparator<Row> ascending = Comparator.comparing(Row::key, ByteArrays.ORDER);
        asked.forEach(
                number -> results.get(number).sort(ranges.get(number).reverse() ? ascending.reversed() : ascending));
        return results;
    }

    private List<BsonDocument> union(List<Range> ranges, List<Integer> numbers) {
        List<Bson> pipeline = new ArrayList<>();
        for (int number : numbers) {
            Range range = ranges.get(number);
            List<Bson> part = List.of(
                    Aggregates.match(Rows.within(range)),
                    Aggregates.sort(order(range)),
                    Aggregates.limit(range.limit()),
                    Aggregates.set(new Field<>(RANGE_NUMBER, number)));
            pipeline.addAll(
                    pipeline.isEmpty()
                            ? part
                            : List.of(Aggregates.unionWith(
                                    cluster.rows().getNamespace().getCollectionName(), part)));
        }
        return read((rows, at) ->
                rows.aggregate(at, pipeline).batchSize(Integer.MAX_VALUE).into(new ArrayList<>()));
    }

    @Override
    public long count(Range range) {
        return read(
                (rows, at) -> rows.countDocuments(at, Rows.within(range), new CountOptions().hintString(KEY_INDEX)));
    }

    @Override
    public @Nullable Row rowAt(Range range, long index) {
        Range rest = range;
        for (long left = index; ; ) {
            int skipped = (int) Math.min(left, Integer.MAX_VALUE - 1);
            List<Row> found = find(
                    Rows.within(rest),
                    all -> all.sort(order(range)).skip(skipped).limit(1));
            if (found.isEmpty() || skipped == left) {
                return found.isEmpty() ? null : found.get(0);
            }
            rest = rest.after(found.get(0).key());
            left -= skipped + 1L;
        }
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
    }
}
