package dev.kindred.datastore.internal.codec;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key's path as bytes that sort as keys do. A key's bytes are a prefix of its descendants'. */
public final class KeyPaths {
    private static final int INCOMPLETE = 0x02;
    private static final int ID_ZERO = 0x20;
    private static final int NAME = 0x30;

    /** Threads may race for a slot, as strings are immutable. */
    private static final @Nullable String[] RECENT_KINDS = new String[256];

    private KeyPaths() {}

    public static byte[] encode(Key key) {
        return write(new ByteWriter(usualLength(key)), key).toArray();
    }

    /** The length of a path whose texts are plain ASCII, and less than that of any other. */
    static int usualLength(Key key) {
        int length = 0;
        for (Key step = key; step != null; step = step.parent()) {
            length += step.kind().length() + 1 + usualIdLength(step);
        }
        return length;
    }

    static int usualIdLength(Key key) {
        String name = key.name();
        return name != null ? name.length() + 2 : ByteWriter.orderedLength(key.id());
    }

    /** The length of what {@link #writeId} writes. */
    public static int idLength(Key key) {
        return key.id() != 0
                ? usualIdLength(key)
                : writeId(new ByteWriter(), key).size();
    }

    public static ByteWriter write(ByteWriter out, Key key) {
        Key parent = key.parent();
        if (parent != null) {
            write(out, parent);
        }
        return writeId(out.terminated(key.kind()), key);
    }

    /** The last element's id or name alone. */
    public static ByteWriter writeId(ByteWriter out, Key key) {
        String name = key.name();
        if (name != null) {
            return out.put(NAME).terminated(name);
        }
        return key.id() == 0 ? out.put(INCOMPLETE) : out.ordered(ID_ZERO, key.id());
    }

    /** Reads the path that runs from {@code offset} to the end of the bytes. */
    public static Key decode(String namespace, byte[] bytes, int offset) {
        ByteReader in = new ByteReader(bytes, offset);
        return readBelow(readElement(in, null).inNamespace(namespace), in);
    }

    /** Like {@link #decode}, where the path up to the offset is known to be that of another key without its id or name. */
    public static Key decodeBeside(Key sibling, byte[] bytes, int offset) {
        ByteReader in = new ByteReader(bytes, offset);
        int tag = in.next();
        return readBelow(
                tag == NAME || tag == INCOMPLETE
                        ? readId(in, tag, sibling.parent(), sibling.kind()).inNamespace(sibling.namespace())
                        : sibling.withId(in.ordered(ID_ZERO, tag)),
                in);
    }

    private static Key readBelow(Key ancestor, ByteReader in) {
        Key key = ancestor;
        while (in.hasMore()) {
            key = readElement(in, key);
        }
        return key;
    }

    /** The path of a key's parent, which is empty for a root. */
    public static byte[] encodeParent(Key key) {
        Key parent = key.parent();
        return parent == null ? ByteArrays.EMPTY : encode(parent);
    }

    /** A key's last element under the parent that {@link #encodeParent} wrote. */
    public static Key under(byte[] parentPath, Key id) {
        return id.withParent(parentPath.length == 0 ? null : decode(id.namespace(), parentPath, 0));
    }

    /** The path that starts at an offset and is followed by a zero. */
    public static byte[] takeTerminated(byte[] bytes, int offset) {
        ByteReader in = new ByteReader(bytes, offset);
        while (new ByteReader(bytes, in.position()).next() != 0) {
            readElement(in, null);
        }
        return Arrays.copyOfRange(bytes, offset, in.position());
    }

    /** Reads what {@link #writeId} wrote for a numeric id. */
    public static long readId(ByteReader in) {
        return in.ordered(ID_ZERO, in.next());
    }

    /** Every key of a scan has the same kinds. Sharing their strings spares making, hashing and comparing them. */
    private static String readKind(ByteReader in) {
        int slot = in.peekHash() & (RECENT_KINDS.length - 1);
        String kind = RECENT_KINDS[slot];
        if (kind == null || !in.skipTerminated(kind)) {
            kind = in.terminatedText();
            RECENT_KINDS[slot] = kind;
        }
        return kind;
    }

    static Key readElement(ByteReader in, @Nullable Key parent) {
        String kind = readKind(in);
        return readId(in, in.next(), parent, kind);
    }

    private static Key readId(ByteReader in, int tag, @Nullable Key parent, String kind) {
        if (tag == INCOMPLETE) {
            return Key.incomplete(kind).withParent(parent);
        }
        if (tag == NAME) {
            return parent == null ? Key.of(kind, in.terminatedText()) : parent.child(kind, in.terminatedText());
        }
        long id = in.ordered(ID_ZERO, tag);
        return parent == null ? Key.of(kind, id) : parent.child(kind, id);
    }
}
