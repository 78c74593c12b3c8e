package dev.kindred.datastore.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.util.Arrays;

/** Where each sort of row lies in the store. Namespaces, kinds and indexes go by their numbers in the catalog. */
public final class Layout {
    /** The namespace number of rows that belong to the whole store. */
    public static final int SYSTEM = 0;

    private static final int CATALOG_VERSION = 1;
    static final int CATALOG = 2;
    private static final int ID_COUNTER = 3;
    private static final int INDEX_PROGRESS = 4;
    private static final int USAGE = 5;
    private static final int RUN = 6;
    private static final int ORPHAN_NOTE = 7;
    private static final int LOCKING = 8;
    private static final int LOCK_DIGEST_BYTES = 16;

    public static final int ENTITY = 1;
    public static final int CHUNK = 2;
    public static final int INDEX = 3;
    public static final int UNIQUE = 4;
    public static final int LOCATOR = 5;
    public static final int GROUP = 6;

    private static final byte[] CATALOG_VERSION_ROW =
            in(SYSTEM, CATALOG_VERSION).toArray();

    private Layout() {}

    /** With room for exactly so many more bytes, which spares the commonest keys a copy. */
    private static ByteWriter in(int namespace, int space, int number, int more) {
        return new ByteWriter(ByteWriter.varintLength(namespace) + 1 + ByteWriter.varintLength(number) + more)
                .varint(namespace)
                .put(space)
                .varint(number);
    }

    private static ByteWriter in(int namespace, int space) {
        return new ByteWriter().varint(namespace).put(space);
    }

    public static boolean isSystemSpace(int space) {
        return (space >= CATALOG_VERSION && space <= USAGE) || space == ORPHAN_NOTE || space == LOCKING;
    }

    /** Whether a row is of one sort, such as {@link #INDEX}, in any namespace. */
    public static boolean isIn(int space, byte[] row) {
        ByteReader in = new ByteReader(row);
        return in.varint() != SYSTEM && in.next() == space;
    }

    public static byte[] catalogVersion() {
        return CATALOG_VERSION_ROW;
    }

    public static byte[] catalog() {
        return in(SYSTEM, CATALOG).toArray();
    }

    public static byte[] idCounter(String kind) {
        return in(SYSTEM, ID_COUNTER).put(kind.getBytes(UTF_8)).toArray();
    }

    public static byte[] indexProgress(int index) {
        return in(SYSTEM, INDEX_PROGRESS).varint(index).toArray();
    }

    public static byte[] usage() {
        return in(SYSTEM, USAGE).toArray();
    }

    public static byte[] runs() {
        return in(SYSTEM, RUN).toArray();
    }

    public static byte[] run(int number, int part) {
        return in(SYSTEM, RUN)
                .bigEndian(number, Integer.BYTES)
                .bigEndian(part, Integer.BYTES)
                .toArray();
    }

    /** The prefix of all rows of a namespace. */
    public static byte[] namespace(int namespace) {
        return new ByteWriter().varint(namespace).toArray();
    }

    /** The prefix of a kind's head rows; a path follows. */
    public static byte[] entities(int namespace, int kind) {
        return in(namespace, ENTITY, kind, 0).toArray();
    }

    public static byte[] entity(int namespace, int kind, Key key) {
        return KeyPaths.write(in(namespace, ENTITY, kind, KeyPaths.usualLength(key)), key)
                .toArray();
    }

    public static byte[] chunks(int namespace, int kind) {
        return in(namespace, CHUNK, kind, 0).toArray();
    }

    public static byte[] chunk(byte[] headRow, int number) {
        ByteReader head = new ByteReader(headRow);
        ByteWriter chunk = in(head.smallVarint(), CHUNK);
        head.next();
        return chunk.put(head.rest()).put(0).bigEndian(number, 2).toArray();
    }

    public static byte[] orphanChunks() {
        return in(SYSTEM, ORPHAN_NOTE).toArray();
    }

    /** The prefix of the notes on the chunks that former entities of one key have left. */
    public static byte[] orphanChunks(byte[] headRow) {
        return in(SYSTEM, ORPHAN_NOTE).put(headRow).put(0).toArray();
    }

    public static byte[] orphanNote(byte[] headRow, long version) {
        return new ByteWriter()
                .put(orphanChunks(headRow))
                .bigEndian(version, Long.BYTES)
                .toArray();
    }

    public static byte[] headOfOrphanNote(byte[] note) {
        return Arrays.copyOfRange(note, orphanChunks().length, note.length - 1 - Long.BYTES);
    }

    public static byte[] index(int namespace, int index) {
        return in(namespace, INDEX, index, 0).toArray();
    }

    public static byte[] unique(int namespace, int index) {
        return in(namespace, UNIQUE, index, 0).toArray();
    }

    public static byte[] locators(int namespace, int kind) {
        return in(namespace, LOCATOR, kind, 0).toArray();
    }

    public static byte[] locator(int namespace, int kind, Key key) {
        return KeyPaths.writeId(in(namespace, LOCATOR, kind, KeyPaths.usualIdLength(key)), key)
                .toArray();
    }

    /** The prefix of the stamps of the groups whose roots are of a kind. */
    public static byte[] groups(int namespace, String rootKind) {
        return in(namespace, GROUP).terminated(rootKind.getBytes(UTF_8)).toArray();
    }

    public static byte[] group(int namespace, Key root) {
        return KeyPaths.write(in(namespace, GROUP), root).toArray();
    }

    public static byte[] lockSessions() {
        return in(SYSTEM, LOCKING).put(0).toArray();
    }

    public static byte[] lockSession(long id) {
        return new ByteWriter().put(lockSessions()).bigEndian(id, Long.BYTES).toArray();
    }

    public static byte[] locks() {
        return in(SYSTEM, LOCKING).put(1).toArray();
    }

    /** It goes by a digest, so that any key can be locked, whatever its length and whether or not the catalog knows it. */
    public static byte[] lock(Key key) {
        byte[] name =
                KeyPaths.write(new ByteWriter().text(key.namespace()), key).toArray();
        return new ByteWriter()
                .put(locks())
                .put(Digests.sha256(name), 0, LOCK_DIGEST_BYTES)
                .toArray();
    }
}
