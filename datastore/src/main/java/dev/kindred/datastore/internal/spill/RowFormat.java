package dev.kindred.datastore.internal.spill;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Digests;
import dev.kindred.datastore.internal.codec.ValueCodec;
import dev.kindred.datastore.internal.codec.ValueType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query's rows to a temporary file and gives them back exactly, and tells how much of the heap they take. A row
 * holds stored values, entities, and lists and arrays of those.
 */
public final class RowFormat {
    private static final int STORED = 0;
    private static final int ARRAY = 1;
    private static final int LIST = 2;
    private static final int ENTITY = 3;
    private static final int BYTES = 4;
    private static final int INTEGER = 5;
    private static final int CHARACTERS = 6;
    private static final int CURSOR = 7;
    private static final int DIGEST = 8;

    private static final int LONGEST_KEY = 48;

    private RowFormat() {}

    /** Short bytes that are equal exactly if the values are. A value may also hold maps by name. */
    public static byte[] keyOf(@Nullable Object value) {
        byte[] bytes = write(new ByteWriter(), value).toArray();
        return bytes.length <= LONGEST_KEY
                ? bytes
                : new ByteWriter().put(DIGEST).put(Digests.sha256(bytes)).toArray();
    }

    /** The order of rows that start with what {@link #keyOf} gave, in which equal ones are adjacent. */
    public static int compareKeys(Object[] a, Object[] b) {
        return Arrays.compareUnsigned((byte[]) a[0], (byte[]) b[0]);
    }

    static ByteWriter write(ByteWriter out, @Nullable Object value) {
        if (value instanceof Object[] items) {
            return writeAll(out.put(ARRAY), Arrays.asList(items));
        } else if (value instanceof byte[] bytes) {
            return out.put(BYTES).sized(bytes);
        } else if (value instanceof Entity entity) {
            return ValueCodec.writeEntity(out.put(ENTITY), entity);
        } else if (value instanceof String text && hasSurrogate(text)) {
            // A function may have cut a pair in two, and UTF-8 has no form for a half.
            out.put(CHARACTERS).varint(text.length());
            text.chars().forEach(out::varint);
            return out;
        } else if (value instanceof Integer number) {
            return out.put(INTEGER).zigzag(number);
        } else if (value instanceof Cursor cursor) {
            return out.put(CURSOR).text(cursor.toString());
        }
        ValueType type = ValueType.of(value);
        if (type == ValueType.LIST) {
            return writeAll(out.put(LIST), (List<?>) requireNonNull(value));
        }
        if (type == null && value instanceof Map<?, ?> map) {
            Map<?, ?> sorted = new TreeMap<>(map);
            return writeAll(writeAll(out.put(LIST), sorted.keySet()), sorted.values());
        }
        return ValueCodec.write(out.put(STORED), value);
    }

    private static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    private static ByteWriter writeAll(ByteWriter out, Collection<?> items) {
        out.varint(items.size());
        for (Object item : items) {
            write(out, item);
        }
        return out;
    }

    static @Nullable Object read(ByteReader in) {
        return switch (in.next()) {
            case ARRAY -> readAll(in);
            case LIST -> Arrays.asList(readAll(in));
            case ENTITY -> ValueCodec.readEntity(in);
            case BYTES -> in.sized();
            case INTEGER -> (int) in.zigzag();
            case CURSOR -> Cursor.parse(in.text());
            case CHARACTERS -> {
                StringBuilder text = new StringBuilder();
                for (int left = in.smallVarint(); left > 0; left--) {
                    text.append((char) in.smallVarint());
                }
                yield text.toString();
            }
            default -> ValueCodec.read(in);
        };
    }

    private static Object[] readAll(ByteReader in) {
        Object[] items = new Object[in.smallVarint()];
        for (int i = 0; i < items.length; i++) {
            items[i] = read(in);
        }
        return items;
    }

    /** About how many bytes of the heap a value takes, if it shares none. */
    public static long sizeOf(@Nullable Object value) {
        if (value == null || value instanceof Long) {
            return value == null ? 0 : 24;
        } else if (value instanceof String text) {
            return 48 + 2L * text.length();
        } else if (value instanceof Key key) {
            return 48L * key.depth() + sizeOf(key.name());
        } else if (value instanceof Object[] items) {
            long size = 16 + 4L * items.length;
            for (Object item : items) {
                size += sizeOf(item);
            }
            return size;
        } else if (value instanceof PropertyContainer container) {
            long[] size = {container instanceof Entity entity ? 160 + sizeOf(entity.key()) : 160};
            container.properties().forEach((name, held) -> size[0] += 12 + sizeOf(held));
            return size[0];
        } else if (value instanceof byte[] bytes) {
            return 24L + bytes.length;
        } else if (value instanceof Bytes bytes) {
            return 40L + bytes.length();
        } else if (value instanceof BigDecimal number) {
            return number.precision() < 19 ? 40 : 104 + number.precision() / 2;
        } else if (value instanceof Tagged tagged) {
            return 24 + sizeOf(tagged.value());
        } else if (value instanceof Collection<?> items) {
            return 24 + sizeOf(items.toArray());
        }
        return value instanceof Map<?, ?> map ? 48L * map.size() + sizeOf(map.values()) : 72;
    }
}
