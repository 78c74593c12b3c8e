package dev.kindred.datastore.internal.ids;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Finds the numeric ids that stored entities have, so that the allocator can pass over those given by hand. */
final class StoredIds {

    private StoredIds() {}

    /**
     * The highest id from {@code from} up to but without {@code to} that a key like this one cannot take, or 0. That is
     * one short scan, as ids are in order under one parent, and in a located kind under all.
     */
    static long highestBeside(Key key, long from, long to, View view) {
        KindInfo kind = view.catalog().kind(key.kind());
        BiFunction<Catalog, Key, byte @Nullable []> rowOf =
                kind != null && kind.located() ? Catalog::locatorRow : Catalog::headRow;
        byte[] first = rowOf.apply(view.catalog(), key.withId(from));
        if (first == null) {
            return 0;
        }
        byte[] end = requireNonNull(rowOf.apply(view.catalog(), key.withId(to)));
        List<Row> last = view.snapshot().scan(Range.between(first, end).last(1));
        int offset = first.length
                - KeyPaths.writeId(new ByteWriter(), key.withId(from)).size();
        return last.isEmpty() ? 0 : KeyPaths.readId(new ByteReader(last.get(0).key(), offset));
    }

    /** The same under any parent and in any namespace. It reads every key of a kind that has parents and is not located. */
    static long highestAnywhere(KindInfo kind, long from, long to, View view) {
        long[] highest = {0};
        view.catalog().namespaces().keySet().forEach(namespace -> {
            if (kind.located() || kind.ancestors().isEmpty()) {
                highest[0] = Math.max(
                        highest[0], highestBeside(Key.incomplete(kind.name()).inNamespace(namespace), from, to, view));
                return;
            }
            view.forEachEntity(kind, namespace, stored -> {
                long id = stored.key().id();
                highest[0] = id >= from && id < to ? Math.max(highest[0], id) : highest[0];
            });
        });
        return highest[0];
    }
}
