package dev.kindred.internal.hibernate.adapter;

import dev.kindred.datastore.Datastore;
import dev.kindred.internal.hibernate.query.KindredQuery;
import dev.kindred.internal.hibernate.query.NoSql;
import dev.kindred.internal.hibernate.query.Statements;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.sql.JdbcWork;
import jakarta.persistence.EntityGraph;
import jakarta.persistence.TypedQueryReference;
import jakarta.persistence.criteria.CriteriaQuery;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.hibernate.CacheMode;
import org.hibernate.FlushMode;
import org.hibernate.engine.creation.internal.SessionCreationOptions;
import org.hibernate.engine.spi.ExceptionConverter;
import org.hibernate.graph.GraphSemantic;
import org.hibernate.graph.RootGraph;
import org.hibernate.internal.SessionFactoryImpl;
import org.hibernate.internal.SessionImpl;
import org.hibernate.jpa.SpecHints;
import org.hibernate.procedure.ProcedureCall;
import org.hibernate.query.SelectionQuery;
import org.hibernate.query.criteria.CriteriaDefinition;
import org.hibernate.query.hql.spi.SqmQueryImplementor;
import org.hibernate.query.spi.QueryImplementor;
import org.hibernate.query.sql.spi.NativeQueryImplementor;
import org.hibernate.query.sqm.spi.NamedSqmQueryMemento;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.jspecify.annotations.Nullable;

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

    /** Hibernate's find looks only at the session's properties, and so ignores a mode that was given to a setter. */
    @Override
    protected CacheMode determineAppropriateLocalCacheMode(@Nullable Map<String, Object> hints) {
        CacheMode own = Objects.requireNonNullElse(getCacheMode(), CacheMode.NORMAL);
        if (hints == null) {
            return own;
        }
        Map<String, Object> modes = new HashMap<>(hints);
        modes.putIfAbsent(SpecHints.HINT_SPEC_CACHE_RETRIEVE_MODE, own.getJpaRetrieveMode());
        modes.putIfAbsent(SpecHints.HINT_SPEC_CACHE_STORE_MODE, own.getJpaStoreMode());
        return super.determineAppropriateLocalCacheMode(modes);
    }

    @Override
    protected void checkBeforeClosingJdbcCoordinator() {
        SessionWork.of(this).close();
        super.checkBeforeClosingJdbcCoordinator();
    }

    @Override
    public void doWork(org.hibernate.jdbc.Work work) {
        doReturningWork(connection -> {
            work.execute(connection);
            return true;
        });
    }

    @Override
    public <T> T doReturningWork(org.hibernate.jdbc.ReturningWork<T> work) {
        return JdbcWork.run(this, work);
    }

    @Override
    public ExceptionConverter getExceptionConverter() {
        return Transactions.converter(this);
    }

    @Override
    protected void applyQuerySettingsAndHints(SelectionQuery<?> query) {
        super.applyQuerySettingsAndHints(query);
        Statements.of(getFactory()).check(query);
    }

    @Override
    public <T> QueryImplementor<T> createQuery(String hql, @Nullable Class<T> resultType) {
        return KindredQuery.create(
                this, () -> configured(new KindredQuery<>(hql, interpretHql(hql, resultType), resultType, this)));
    }

    @Override
    public NativeQueryImplementor<?> createNativeQuery(String sql) {
        return createNativeQuery(sql, (Class<?>) null);
    }

    @Override
    @SuppressWarnings("rawtypes") // as Hibernate declares it
    public NativeQueryImplementor createNativeQuery(String sql, @Nullable Class resultClass) {
        checkOpen();
        pulseTransactionCoordinator();
        delayedAfterCompletion();
        try {
            PlannedNativeQuery<?> query = new PlannedNativeQuery<>(sql, resultClass, this);
            applyQuerySettingsAndHints((org.hibernate.query.Query<?>) query);
            return query;
        } catch (RuntimeException e) {
            throw getExceptionConverter().convert(e);
        }
    }

    @Override
    protected <T> QueryImplementor<T> createCriteriaQuery(SqmStatement<T> criteria, @Nullable Class<T> resultType) {
        return configured(new KindredQuery<>(criteria, resultType, this));
    }

    @Override
    protected <T> SqmQueryImplementor<T> createSqmQueryImplementor(NamedSqmQueryMemento<T> named) {
        return createSqmQueryImplementor((Class<T>) named.getResultType(), named);
    }

    @Override
    protected <T> SqmQueryImplementor<T> createSqmQueryImplementor(
            @Nullable Class<T> resultType, NamedSqmQueryMemento<?> named) {
        return KindredQuery.named(named, resultType, this, this::configured);
    }

    @Override
    public <T> SelectionQuery<T> createSelectionQuery(String hql, @Nullable Class<T> resultType) {
        return KindredQuery.selecting(() -> createQuery(hql, resultType));
    }

    @Override
    public SelectionQuery<?> createSelectionQuery(String hql) {
        return KindredQuery.selecting(() -> createQuery(hql));
    }

    @Override
    public <T> SelectionQuery<T> createSelectionQuery(CriteriaQuery<T> criteria) {
        return criteria instanceof CriteriaDefinition ? super.createSelectionQuery(criteria) : createQuery(criteria);
    }

    @Override
    public <T> QueryImplementor<T> createQuery(TypedQueryReference<T> reference) {
        KindredQuery<T> specified = KindredQuery.specified(reference, this);
        return specified != null ? configured(specified) : super.createQuery(reference);
    }

    @Override
    public <T> SelectionQuery<T> createSelectionQuery(String hql, EntityGraph<T> graph) {
        return KindredQuery.selecting(() ->
                        createQuery(hql, ((RootGraph<T>) graph).getGraphedType().getJavaType()))
                .setEntityGraph(graph, GraphSemantic.LOAD);
    }

    @Override
    public <T> SelectionQuery<T> createNamedSelectionQuery(String name, @Nullable Class<T> resultType) {
        if (getFactory().getQueryEngine().getNamedObjectRepository().getSqmQueryMemento(name) == null) {
            return super.createNamedSelectionQuery(name, resultType);
        }
        return KindredQuery.selecting(() ->
                resultType == null ? (QueryImplementor<T>) createNamedQuery(name) : createNamedQuery(name, resultType));
    }

    private <T> KindredQuery<T> configured(KindredQuery<T> query) {
        applyQuerySettingsAndHints(query);
        return query;
    }

    @Override
    public ProcedureCall createNamedStoredProcedureQuery(String name) {
        throw NoSql.procedure(name, this);
    }

    @Override
    public ProcedureCall getNamedProcedureCall(String name) {
        throw NoSql.procedure(name, this);
    }

    @Override
    public ProcedureCall createStoredProcedureQuery(String name) {
        throw NoSql.procedure(name, this);
    }

    @Override
    public ProcedureCall createStoredProcedureQuery(String name, String... mappings) {
        throw NoSql.procedure(name, this);
    }

    @Override
    @SuppressWarnings("rawtypes") // as Hibernate declares it
    public ProcedureCall createStoredProcedureQuery(String name, Class... resultTypes) {
        throw NoSql.procedure(name, this);
    }
}
