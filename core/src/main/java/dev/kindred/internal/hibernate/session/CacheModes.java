package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Key;
import jakarta.persistence.PersistenceException;
import java.util.Objects;
import java.util.Set;
import org.hibernate.CacheMode;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** What a session's cache mode means for the datastore's cache. */
final class CacheModes {
    private static final System.Logger LOG = System.getLogger(CacheModes.class.getName());

    private CacheModes() {}

    static CacheUse useOf(SharedSessionContractImplementor session) {
        CacheMode mode = modeOf(session);
        return mode.isGetEnabled()
                ? (mode.isPutEnabled() ? CacheUse.USE : CacheUse.READ)
                : (mode.isPutEnabled() ? CacheUse.REFRESH : CacheUse.BYPASS);
    }

    /** JPA has a commit put its entities into the cache. Only a read can do that without racing other writers. */
    static void putCommitted(Set<Key> written, SharedSessionContractImplementor session) {
        if (!written.isEmpty() && modeOf(session).isPutEnabled()) {
            try {
                SessionWork.of(session).read(work -> work.load(written));
            } catch (PersistenceException e) {
                LOG.log(System.Logger.Level.DEBUG, "What was committed is cached when it is next read", e);
            }
        }
    }

    private static CacheMode modeOf(SharedSessionContractImplementor session) {
        return Objects.requireNonNullElse(session.getCacheMode(), CacheMode.NORMAL);
    }
}
