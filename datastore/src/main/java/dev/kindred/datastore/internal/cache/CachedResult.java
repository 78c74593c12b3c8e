package dev.kindred.datastore.internal.cache;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the store gave for a {@link CacheableRead}.
 *
 * @param cursors of a query, the one before its first result and the one after each
 */
public record CachedResult(long count, List<Entity> entities, List<@Nullable Cursor> cursors) {
    /** Stands for results that are too many or too large to keep, so that nobody tries again and again. */
    private static final CachedResult TOO_LARGE = new CachedResult(-1, List.of(), List.of());

    private static final int MOST_RESULTS = 1_000;

    /** What memcached takes by default, less room for the name and the tokens. */
    private static final int MOST_BYTES = 1_000_000;

    static CachedResult of(@Nullable Entity entity) {
        return entity != null
                        && ValueCodec.writeEntity(new ByteWriter(), entity).size() > MOST_BYTES
                ? TOO_LARGE
                : new CachedResult(0, entity == null ? List.of() : List.of(entity), List.of());
    }

    static CachedResult ofPlace(@Nullable Key key) {
        return of(key == null ? null : Entity.builder(key).build());
    }

    static CachedResult of(Results results) {
        try (results) {
            List<Entity> entities = new ArrayList<>();
            List<@Nullable Cursor> cursors = new ArrayList<>();
            cursors.add(results.cursor());
            ByteWriter bytes = new ByteWriter();
            while (results.hasNext()) {
                Entity entity = results.next();
                entities.add(entity);
                cursors.add(results.cursor());
                if (ValueCodec.writeEntity(bytes, entity)
                                        .text(String.valueOf(cursors.get(entities.size())))
                                        .size()
                                > MOST_BYTES
                        || entities.size() > MOST_RESULTS) {
                    return TOO_LARGE;
                }
            }
            return new CachedResult(0, entities, cursors);
        }
    }

    boolean isTooLarge() {
        return count < 0;
    }

    /** Whether the entities are the same, down to their versions. */
    public boolean agreesWith(CachedResult other) {
        return count == other.count
                && entities.equals(other.entities)
                && IntStream.range(0, entities.size())
                        .allMatch(i -> entities.get(i).version()
                                == other.entities.get(i).version());
    }

    public Results results() {
        return new Results() {
            private int given;
            private boolean closed;

            @Override
            public boolean hasNext() {
                return !closed && given < entities.size();
            }

            @Override
            public Entity next() {
                if (!hasNext()) {
                    throw new NoSuchElementException("The query has no more results.");
                }
                return entities.get(given++);
            }

            @Override
            public @Nullable Cursor cursor() {
                return cursors.get(given);
            }

            @Override
            public Explanation explain() {
                return new Explanation("through the cache", List.of(), 0, 0, null);
            }

            @Override
            public void close() {
                closed = true;
            }
        };
    }

    ByteWriter write(ByteWriter out) {
        out.zigzag(count).varint(entities.size());
        entities.forEach(entity -> ValueCodec.writeEntity(out, entity));
        cursors.forEach(cursor -> ValueCodec.write(out, Objects.toString(cursor, null)));
        return out;
    }

    /** Reads to the end. Malformed bytes give an {@link IllegalArgumentException}. */
    static CachedResult read(ByteReader in) {
        CachedResult result = new CachedResult(in.zigzag(), new ArrayList<>(), new ArrayList<>());
        for (int left = in.smallVarint(); left > 0; left--) {
            result.entities.add(ValueCodec.readEntity(in));
        }
        while (in.hasMore()) {
            result.cursors.add(ValueCodec.read(in) instanceof String text ? Cursor.parse(text) : null);
        }
        return result;
    }
}
