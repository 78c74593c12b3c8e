package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes the keys of rows that come in order. Siblings come in a row, and share their parent's key and their kind. */
final class KeyDecoder {
    private final String namespace;
    private @Nullable Key last;

    /** Where the last key's path lies, without its id or name. */
    private byte[] lastBytes = ByteArrays.EMPTY;

    private int stemStart;
    private int stemEnd;

    KeyDecoder(String namespace) {
        this.namespace = namespace;
    }

    /** The key whose path runs from an offset to the end of the bytes. */
    Key keyOf(byte[] bytes, int offset) {
        int id = offset + stemEnd - stemStart;
        if (last != null && bytes.length > id && Arrays.equals(bytes, offset, id, lastBytes, stemStart, stemEnd)) {
            return KeyPaths.decodeBeside(last, bytes, id);
        }
        Key key = KeyPaths.decode(namespace, bytes, offset);
        last = key;
        lastBytes = bytes;
        stemStart = offset;
        stemEnd = bytes.length - KeyPaths.idLength(key);
        return key;
    }
}
