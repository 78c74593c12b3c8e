package dev.kindred.datastore.internal.tasks;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Marks a thread that others are waiting for, perhaps with connections in hand. It may take one that is kept in reserve. */
public final class Precedence {
    private static final ThreadLocal<@Nullable BooleanSupplier> CURRENT = new ThreadLocal<>();

    private Precedence() {}

    /** Gives this thread precedence for as long as a condition holds. */
    public static void take(BooleanSupplier lasts) {
        if (!isTaken()) {
            CURRENT.set(lasts);
        }
    }

    public static boolean isTaken() {
        BooleanSupplier lasts = CURRENT.get();
        return lasts != null && lasts.getAsBoolean();
    }

    /** Lets go of a condition that has ended, so that a pooled thread keeps nothing alive. */
    public static void review() {
        if (!isTaken()) {
            CURRENT.remove();
        }
    }
}
