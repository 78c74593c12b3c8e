package dev.kindred.mongodb.internal;

import com.mongodb.client.model.Filters;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * Guards the epoch, which nearly every commit expects, without having them all write one row.
 *
 * <p>A fence is a document that stands for one value of the epoch, and serves one commit at a time. The commit that creates
 * it checks and touches the epoch itself; later ones touch only the fence. Whoever writes the epoch deletes all fences, and so
 * collides with every commit that relies on the old value. Deleting a fence is safe at any time.
 */
final class Fences {
    /** Above all hex text, so that no range of rows holds a fence. */
    private static final String PREFIX = "z";

    static final Bson ALL = Filters.gte(Rows.KEY, PREFIX);

    private final Deque<Fence> idle = new ConcurrentLinkedDeque<>();

    static final class Fence {
        private final UUID id = UUID.randomUUID();
        private byte @Nullable [] epoch;

        Bson filter() {
            return Filters.and(Filters.eq(Rows.PARTITION, id.hashCode()), Filters.eq(Rows.KEY, PREFIX + id));
        }

        /** Whether the fence's existence proves that the epoch has this value. */
        boolean standsFor(byte[] expected) {
            return Arrays.equals(epoch, expected);
        }

        /** A fence stands for a value only once the commit that checked it is known to have been applied. */
        void standFor(byte @Nullable [] value) {
            epoch = value;
        }
    }

    Fence take() {
        return Objects.requireNonNullElseGet(idle.poll(), Fence::new);
    }

    void giveBack(Fence fence) {
        idle.push(fence);
    }

    List<Bson> ofThisProcess() {
        return idle.stream().map(Fence::filter).toList();
    }
}
