package dev.kindred.internal.hibernate.adapter;

import dev.kindred.datastore.Datastore;
import dev.kindred.internal.hibernate.query.Statements;
import dev.kindred.internal.hibernate.session.Unit;
import java.io.InvalidObjectException;
import java.util.List;
import org.hibernate.StatelessSessionBuilder;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.cache.spi.CacheImplementor;
import org.hibernate.engine.creation.internal.SessionBuilderImpl;
import org.hibernate.engine.creation.internal.StatelessSessionBuilderImpl;
import org.hibernate.engine.creation.spi.SessionBuilderImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.StatelessSessionImplementor;
import org.hibernate.internal.SessionFactoryImpl;
import org.hibernate.internal.SessionFactoryRegistry;
import org.jspecify.annotations.Nullable;

/** Opens Kindred's sessions, and unwraps to the {@link Datastore}. */
@SuppressWarnings("unchecked") // inherited from Hibernate's own overrides
public final class KindredSessionFactory extends SessionFactoryImpl {
    private static final long serialVersionUID = 1;

    /** Each new session asks for it, and so may the superclass's constructor. */
    private transient volatile @Nullable KindredCache cache;

    public KindredSessionFactory(
            MetadataImplementor metadata, SessionFactoryOptions options, BootstrapContext context) {
        super(metadata, options, context);
    }

    /** A factory is serialized as its name. Hibernate's own method for that is private, and so not inherited. */
    private Object readResolve() throws InvalidObjectException {
        Object running = SessionFactoryRegistry.INSTANCE.findSessionFactory(getUuid(), getName());
        if (running == null) {
            throw new InvalidObjectException(
                    "The serialized factory " + getName() + " is not open in this JVM. Open it first.");
        }
        return running;
    }

    @Override
    public SessionBuilderImplementor withOptions() {
        return new SessionBuilderImpl(this) {
            @Override
            protected SessionImplementor createSession() {
                return new KindredSession(KindredSessionFactory.this, this);
            }
        };
    }

    @Override
    public StatelessSessionBuilder withStatelessOptions() {
        return new StatelessSessionBuilderImpl(this) {
            @Override
            protected StatelessSessionImplementor createStatelessSession() {
                return new KindredStatelessSession(KindredSessionFactory.this, this);
            }
        };
    }

    @Override
    public void addNamedQuery(String name, jakarta.persistence.Query query) {
        super.addNamedQuery(name, query);
        Statements.declareIndexes(this, List.of(query));
    }

    @Override
    public CacheImplementor getCache() {
        validateNotClosed();
        KindredCache known = cache;
        if (known == null) {
            known = new KindredCache(this);
            cache = known;
        }
        return known;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        if (jakarta.persistence.Cache.class.isAssignableFrom(type)) {
            return getCache().unwrap(type);
        }
        return type == Datastore.class ? type.cast(Unit.of(this).datastore().joining(() -> null)) : super.unwrap(type);
    }
}
