package dev.kindred.datastore.internal.codec;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** An entity as a head row, which starts with its version, and as chunk rows too when it is large. */
public final class Bodies {
    private static final int COMPRESS_FROM_BYTES = 4 << 10;
    /** Heads are read by the page, so this bounds the memory of a scan. */
    private static final int HEAD_BYTES = 32 << 10;

    /** A delete holds the heads of all of a blob's parts, however well they compress. */
    private static final int HEAD_BYTES_OF_LARGE = 1 << 10;

    private static final int CHUNK_BYTES = 256 << 10;
    /** In a plain head. */
    static final int PAYLOAD_START = Long.BYTES + 1;

    private static final int FEW_PROPERTIES = 8;

    private static final int COMPRESSED = 1;
    private static final int CHUNKED = 2;

    private Bodies() {}

    /** The rows of one entity. */
    public record Body(byte[] head, List<byte[]> chunks) {}

    /** The properties alone, each under the number that the catalog has for its name. */
    public static byte[] payload(Entity entity, ToIntFunction<String> ids) {
        ByteWriter out = new ByteWriter(32 * entity.properties().size());
        entity.properties().forEach((name, value) -> {
            ValueCodec.write(ValueCodec.writeFlagged(out, ids.applyAsInt(name), entity.isIndexed(name)), value);
            checkSize(out.size(), entity.key(), name);
        });
        return out.toArray();
    }

    /** Refuses an entity that has grown to so many bytes at a property, if that is past the limit. */
    public static void checkSize(long bytes, Key key, String property) {
        if (bytes > Limits.ENTITY_BYTES) {
            throw new IllegalArgumentException(
                    "%s exceeds the limit of %d MB at property '%s'. Split it into several entities."
                            .formatted(key, Limits.ENTITY_BYTES >> 20, property));
        }
    }

    public static Body encode(byte[] payload, long version) {
        byte[] packed = payload.length < COMPRESS_FROM_BYTES ? payload : deflate(payload);
        boolean compressed = packed.length < payload.length;
        byte[] content = compressed ? packed : payload;
        boolean chunked = content.length > (payload.length > CHUNK_BYTES ? HEAD_BYTES_OF_LARGE : HEAD_BYTES);
        ByteWriter head =
                new ByteWriter(Long.BYTES + 1 + (chunked ? 0 : content.length)).bigEndian(version, Long.BYTES);
        head.put((compressed ? COMPRESSED : 0) | (chunked ? CHUNKED : 0));
        if (!chunked) {
            return new Body(head.put(content).toArray(), List.of());
        }
        List<byte[]> chunks = new ArrayList<>();
        for (int from = 0; from < content.length; from += CHUNK_BYTES) {
            chunks.add(Arrays.copyOfRange(content, from, Math.min(content.length, from + CHUNK_BYTES)));
        }
        return new Body(head.varint(chunks.size()).toArray(), chunks);
    }

    /** What the head of an entity at this version starts with. */
    public static byte[] versionPrefix(long version) {
        return ByteBuffer.allocate(Long.BYTES).putLong(version).array();
    }

    public static long version(byte[] head) {
        return new ByteReader(head).bigEndian(Long.BYTES);
    }

    /** Whether the head holds the whole payload as it is. */
    public static boolean isPlain(byte[] head) {
        return head.length >= PAYLOAD_START && head[Long.BYTES] == 0;
    }

    public static int chunkCount(byte[] head) {
        ByteReader in = new ByteReader(head, Long.BYTES);
        return (in.next() & CHUNKED) == 0 ? 0 : in.smallVarint();
    }

    /** Reads the wanted properties of an entity. Malformed bytes give an {@link IllegalArgumentException}. */
    public static Entity decode(
            Key key,
            byte[] head,
            List<byte[]> chunks,
            IntFunction<String> names,
            UsualProperties usual,
            Predicate<String> wanted) {
        boolean plain = isPlain(head) && chunks.isEmpty();
        ByteReader in = new ByteReader(plain ? head : unpack(new Body(head, chunks)), plain ? PAYLOAD_START : 0);
        UsualProperties.Names known = usual.known;
        String[] found = known.names();
        boolean[] unindexed = known.unindexed();
        @Nullable Object[] values = new Object[found.length];
        boolean shared = true;
        int size = 0;
        while (in.hasMore()) {
            int flagged = in.smallVarint();
            String name = names.apply(flagged >> 1);
            if (!wanted.test(name)) {
                ValueCodec.skip(in);
                continue;
            }
            boolean hidden = (flagged & 1) != 0;
            if (size == found.length || (shared && !(name.equals(found[size]) && hidden == unindexed[size]))) {
                int room = size < found.length ? found.length : Math.max(FEW_PROPERTIES, 2 * size);
                found = Arrays.copyOf(found, room);
                values = Arrays.copyOf(values, room);
                unindexed = Arrays.copyOf(unindexed, room);
                shared = false;
            }
            if (!shared) {
                found[size] = name;
                unindexed[size] = hidden;
            }
            values[size++] = ValueCodec.read(in);
        }
        if (size > known.names().length && size <= UsualProperties.MOST) {
            usual.known = new UsualProperties.Names(Arrays.copyOf(found, size), Arrays.copyOf(unindexed, size));
        }
        return DecodedEntities.of(key, version(head), found, values, unindexed, size);
    }

    /** The payload of a body. */
    static byte[] unpack(Body body) {
        ByteReader in = new ByteReader(body.head(), Long.BYTES);
        int flags = in.next();
        if (flags > (COMPRESSED | CHUNKED)
                || chunkCount(body.head()) != body.chunks().size()) {
            throw new IllegalArgumentException("its flags are unknown, or a chunk is missing");
        }
        ByteWriter chunks = new ByteWriter();
        body.chunks().forEach(chunks::put);
        byte[] content = (flags & CHUNKED) != 0 ? chunks.toArray() : in.rest();
        return (flags & COMPRESSED) != 0 ? inflate(content) : content;
    }

    private static byte[] deflate(byte[] payload) {
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater, 8192)) {
            out.write(payload);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return packed.toByteArray();
    }

    private static byte[] inflate(byte[] packed) {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
            byte[] payload = in.readNBytes(Limits.ENTITY_BYTES);
            if (in.read() >= 0) {
                throw new IllegalArgumentException("it inflates past the limit on an entity");
            }
            return payload;
        } catch (IOException e) {
            throw new IllegalArgumentException("it cannot be inflated: " + e.getMessage(), e);
        }
    }
}
