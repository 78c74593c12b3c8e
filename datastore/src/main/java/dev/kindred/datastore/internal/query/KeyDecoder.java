package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decodes the keys of rows that come in order. Siblings come in a row, and share their parent's key. */
final class KeyDecoder {
    private final String namespace;
    private @Nullable Key lastParent;
    private byte[] lastParentPath = ByteArrays.EMPTY;

    KeyDecoder(String namespace) {
        this.namespace = namespace;
    }

    /** The key whose path runs from an offset to the end of the bytes. */
    Key keyOf(byte[] bytes, int offset) {
        int below = offset + lastParentPath.length;
        Key key = lastParent != null
                        && bytes.length > below
                        && Arrays.equals(bytes, offset, below, lastParentPath, 0, lastParentPath.length)
                ? KeyPaths.decodeBelow(lastParent, bytes, below)
                : KeyPaths.decode(namespace, bytes, offset);
        if (!Objects.equals(key.parent(), lastParent)) {
            lastParent = key.parent();
            lastParentPath = KeyPaths.encodeParent(key);
        }
        return key;
    }
}
