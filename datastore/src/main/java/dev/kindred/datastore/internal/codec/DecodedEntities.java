package dev.kindred.datastore.internal.codec;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Makes entities of decoded values. The API checks each value that it is given, which takes longer than decoding it. */
public final class DecodedEntities {
    private static final MethodHandle OF_STORED = ofStored();

    private DecodedEntities() {}

    private static MethodHandle ofStored() {
        try {
            return MethodHandles.privateLookupIn(Entity.class, MethodHandles.lookup())
                    .findStatic(
                            Entity.class,
                            "ofStored",
                            MethodType.methodType(
                                    Entity.class,
                                    Key.class,
                                    long.class,
                                    String[].class,
                                    Object[].class,
                                    boolean[].class,
                                    int.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Takes over the arrays, which are of one length and hold {@code size} properties. */
    public static Entity of(
            Key key, long version, String[] names, @Nullable Object[] values, boolean[] unindexed, int size) {
        try {
            return (Entity) OF_STORED.invokeExact(key, version, names, values, unindexed, size);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
