package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.codec.Bodies;
import org.jspecify.annotations.Nullable;

/** An entity as it was read, decoded only when someone asks. */
public final class StoredEntity {
    private final Key key;
    private final byte[] head;
    private @Nullable Entity decoded;

    public StoredEntity(Key key, byte[] head) {
        this.key = key;
        this.head = head;
    }

    /** The version of what was read; 0 for no entity. */
    public static long versionOf(@Nullable StoredEntity stored) {
        return stored == null ? 0 : Bodies.version(stored.head);
    }

    public Key key() {
        return key;
    }

    public byte[] head() {
        return head;
    }

    /** The entity for one use. It is not kept, since a cascade may go through more than memory can hold decoded. */
    public Entity entityOnce(View view) {
        return decoded != null ? decoded : view.entityOf(key, head);
    }

    /** The entity. The first call needs the open view that it was read from. */
    public Entity entity(View view) {
        if (decoded == null) {
            decoded = view.entityOf(key, head);
        }
        return decoded;
    }
}
