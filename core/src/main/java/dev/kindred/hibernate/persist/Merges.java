package dev.kindred.hibernate.persist;

import java.util.Map;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.internal.DefaultMergeEventListener;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;

/**
 * Keeps the merge under way within reach. A merge persists its copies before it links them, so the owner of a new
 * child can be told only from the originals.
 */
public final class Merges extends DefaultMergeEventListener {
    @Override
    public void onMerge(MergeEvent event, MergeContext context) {
        SessionWork work = SessionWork.of(event.getSession());
        MergeContext outer = work.merge;
        work.merge = context;
        try {
            super.onMerge(event, context);
        } finally {
            work.merge = outer;
        }
    }

    static Map<Object, Object> originalsByCopy(SharedSessionContractImplementor session) {
        MergeContext context = SessionWork.of(session).merge;
        return context == null ? Map.of() : context.invertMap();
    }
}
