package dev.kindred.internal.hibernate.session;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** The transactions that each thread has begun in one unit, for SQL that is to join the current one. */
public final class ThreadTransactions {
    /** Oldest first. Another thread may end a transaction, so those that have ended are dropped when the list is next used. */
    private final ThreadLocal<List<WeakReference<SharedSessionContractImplementor>>> begun =
            ThreadLocal.withInitial(() -> new ArrayList<>(2));

    void noteBegun(SharedSessionContractImplementor session) {
        List<WeakReference<SharedSessionContractImplementor>> sessions = begun.get();
        for (int i = sessions.size() - 1; i >= 0; i--) {
            if (sessions.get(i).refersTo(session) || !isActive(sessions.get(i).get())) {
                sessions.remove(i);
            }
        }
        sessions.add(new WeakReference<>(session));
    }

    /** Keeps others from joining a transaction that this thread has just begun. */
    public void forget(SharedSessionContractImplementor session) {
        begun.get().removeIf(each -> each.refersTo(session));
    }

    private static boolean isActive(@Nullable SharedSessionContractImplementor session) {
        return session != null && SessionWork.of(session).isUnderWay();
    }

    /** The session whose transaction this thread began last and has neither ended nor suspended; null if there is none. */
    public @Nullable SharedSessionContractImplementor current() {
        List<WeakReference<SharedSessionContractImplementor>> sessions = begun.get();
        sessions.removeIf(each -> !isActive(each.get()));
        for (int i = sessions.size() - 1; i >= 0; i--) {
            SharedSessionContractImplementor session = sessions.get(i).get();
            if (session != null && !SessionWork.of(session).isSuspended()) {
                return session;
            }
        }
        return null;
    }
}
