package dev.kindred.mongodb.internal;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.lt;

import com.mongodb.client.model.Updates;
import dev.kindred.datastore.internal.codec.Partitions;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.HexFormat;
import java.util.List;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;

/** Rows as documents. A key is hex text, which sorts as its bytes do; MongoDB sorts binary data by length first. */
final class Rows {
    static final String KEY = "_id";
    static final String VALUE = "v";
    static final String PARTITION = "p";

    /** Changes a document whatever it holds. Only a write that changes something collides with another. */
    static final Bson TOUCH = Updates.inc("n", 1L);

    private Rows() {}

    static String hex(byte[] key) {
        return HexFormat.of().formatHex(key);
    }

    static Bson only(byte[] key) {
        return and(eq(PARTITION, Partitions.of(key)), eq(KEY, hex(key)));
    }

    static Bson among(List<byte[]> keys) {
        return and(
                in(PARTITION, keys.stream().map(Partitions::of).distinct().toList()),
                in(KEY, keys.stream().map(Rows::hex).toList()));
    }

    /** Without a partition, every shard is asked. */
    static Bson within(Range range) {
        Bson keys = and(gte(KEY, hex(range.from())), lt(KEY, hex(range.to())));
        Integer partition = Partitions.of(range);
        return partition == null ? keys : and(eq(PARTITION, partition), keys);
    }

    static Bson set(byte[] value) {
        return Updates.combine(Updates.set(VALUE, new BsonBinary(value)), TOUCH);
    }

    static Row rowOf(BsonDocument document) {
        return new Row(
                HexFormat.of().parseHex(document.getString(KEY).getValue()),
                document.getBinary(VALUE).getData());
    }
}
