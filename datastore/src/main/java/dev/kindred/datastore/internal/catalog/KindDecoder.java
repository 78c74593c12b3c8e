package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.UsualProperties;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns the heads of one kind into entities, with the chunks and the names that a view has for them. */
final class KindDecoder implements IntFunction<String> {
    private final View view;
    private final String kindName;
    private final long catalogVersion;
    private final @Nullable KindInfo kind;

    KindDecoder(View view, String kindName) {
        this.view = view;
        this.kindName = kindName;
        this.catalogVersion = view.catalog().version();
        this.kind = view.catalog().kind(kindName);
    }

    boolean isFor(String otherKind, Catalog catalog) {
        return kindName.equals(otherKind) && catalogVersion == catalog.version();
    }

    Entity decode(Key key, byte[] head, Predicate<String> wanted) {
        try {
            Entity entity = Bodies.decode(
                    key, head, chunksOf(key, head), this, kind == null ? new UsualProperties() : kind.usual, wanted);
            return kind != null && isFor(kindName, view.catalog())
                    ? kind.renames.asRead(entity)
                    : view.catalog().asRead(entity);
        } catch (IllegalArgumentException e) {
            throw new StoreException(
                    "The stored form of " + key + " is damaged: " + e.getMessage() + ". Restore it from a backup.", e);
        }
    }

    private List<byte[]> chunksOf(Key key, byte[] head) {
        int count = Bodies.chunkCount(head);
        if (count == 0) {
            return List.of();
        }
        byte[] headRow = requireNonNull(view.exactCatalog().headRow(key));
        Range all = Range.between(Layout.chunk(headRow, 0), Layout.chunk(headRow, count));
        return view.snapshot().scan(all).stream().map(Row::value).toList();
    }

    /** The name of the property with this number, which the snapshot's own catalog may be the first to have. */
    @Override
    public String apply(int id) {
        KindInfo holder = kind != null && id < kind.properties().size()
                ? kind
                : view.exactCatalog().kind(kindName);
        if (holder == null || id >= holder.properties().size()) {
            throw new IllegalArgumentException("the catalog has no property number " + id);
        }
        return holder.properties().get(id).name();
    }
}
