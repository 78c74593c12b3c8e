package dev.kindred.hibernate.boot;

import dev.kindred.datastore.Datastore;
import dev.kindred.hibernate.persist.Failures;
import dev.kindred.hibernate.persist.SessionWork;
import org.hibernate.FlushMode;
import org.hibernate.engine.creation.internal.SessionCreationOptions;
import org.hibernate.engine.spi.ExceptionConverter;
import org.hibernate.internal.SessionFactoryImpl;
import org.hibernate.internal.SessionImpl;

/** Hibernate's session, which also unwraps to a {@link Datastore} in its transaction. */
@SuppressWarnings("unchecked") // inherited from Hibernate's own overrides
final class KindredSession extends SessionImpl {
    private static final long serialVersionUID = 1;

    KindredSession(SessionFactoryImpl factory, SessionCreationOptions options) {
        super(factory, options);
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        if (type != Datastore.class) {
            return super.unwrap(type);
        }
        checkOpen();
        return type.cast(SessionWork.of(this).datastore(() -> {
            if (getHibernateFlushMode() == FlushMode.AUTO || getHibernateFlushMode() == FlushMode.ALWAYS) {
                super.flush();
            }
        }));
    }

    @Override
    public void flush() {
        super.flush();
        try {
            SessionWork.of(this).checkFlushed();
        } catch (RuntimeException e) {
            throw getExceptionConverter().convert(e);
        }
    }

    @Override
    public ExceptionConverter getExceptionConverter() {
        return Failures.converter(this);
    }
}
