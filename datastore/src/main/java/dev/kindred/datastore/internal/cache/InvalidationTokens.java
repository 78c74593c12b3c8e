package dev.kindred.datastore.internal.cache;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.ValueCodec;
import java.nio.charset.StandardCharsets;

/** The names of the tokens. */
final class InvalidationTokens {
    /** Every result has this one. */
    static final String ALL = "*";

    private InvalidationTokens() {}

    static String ofQueries(String kind) {
        return "q" + kind;
    }

    static String ofEntities(String kind) {
        return "k" + kind;
    }

    /** It leaves out the parent, so that it also stands for where an id is located. */
    static String ofEntity(Key key) {
        return "e" + text(ValueCodec.write(new ByteWriter(), key.withParent(null)));
    }

    static String text(ByteWriter bytes) {
        return new String(bytes.toArray(), StandardCharsets.ISO_8859_1);
    }
}
