package dev.kindred.internal.hibernate.session;

import jakarta.persistence.EntityManager;
import java.util.function.Function;
import org.hibernate.engine.spi.SessionImplementor;
import org.jspecify.annotations.Nullable;

/** Reaches the session behind an entity manager, which may be a container's proxy. */
public final class Sessions {
    private Sessions() {}

    /** Outside a transaction, Spring's shared entity manager has no session and opens one for each call. So does this. */
    public static <T extends @Nullable Object> T with(EntityManager manager, Function<SessionImplementor, T> work) {
        SessionImplementor session;
        try {
            session = manager.unwrap(SessionImplementor.class);
        } catch (IllegalStateException none) {
            if (!manager.isOpen()) {
                throw none;
            }
            try (EntityManager brief = manager.getEntityManagerFactory().createEntityManager()) {
                return work.apply(brief.unwrap(SessionImplementor.class));
            }
        }
        return work.apply(session);
    }
}
