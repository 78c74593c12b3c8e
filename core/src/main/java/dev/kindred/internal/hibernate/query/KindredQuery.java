package dev.kindred.internal.hibernate.query;

import dev.kindred.internal.hibernate.query.compile.SqmInternals;
import jakarta.persistence.Tuple;
import jakarta.persistence.TypedQueryReference;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.hibernate.HibernateException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.jpa.HibernateHints;
import org.hibernate.query.IllegalSelectQueryException;
import org.hibernate.query.SelectionQuery;
import org.hibernate.query.hql.spi.SqmQueryImplementor;
import org.hibernate.query.specification.internal.SelectionSpecificationImpl;
import org.hibernate.query.spi.AbstractSelectionQuery;
import org.hibernate.query.spi.HqlInterpretation;
import org.hibernate.query.spi.MutableQueryOptions;
import org.hibernate.query.spi.QueryImplementor;
import org.hibernate.query.sqm.internal.SqmQueryImpl;
import org.hibernate.query.sqm.spi.NamedSqmQueryMemento;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.hibernate.query.sqm.tree.select.SqmJpaCompoundSelection;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.query.sqm.tree.select.SqmSelection;
import org.jspecify.annotations.Nullable;

/** Hibernate's query, which also takes the cursor hint. */
@SuppressWarnings("unchecked") // inherited from Hibernate's own overrides
public final class KindredQuery<R> extends SqmQueryImpl<R> {
    private static final long serialVersionUID = 1;

    /** Criteria makes a parameter of each element of an IN, and the plans of such lists would fill the cache. */
    private static final int MOST_CACHED_PARAMETERS = 64;

    public KindredQuery(
            String hql,
            HqlInterpretation<R> parsed,
            @Nullable Class<R> resultType,
            SharedSessionContractImplementor session) {
        super(hql, parsed, resultType, session);
    }

    public KindredQuery(
            SqmStatement<R> criteria, @Nullable Class<R> resultType, SharedSessionContractImplementor session) {
        super(criteria, resultType, session);
        if (getParameterMetadata().getParameterCount() > MOST_CACHED_PARAMETERS || hasOwnSelection(criteria)) {
            setQueryPlanCacheable(false);
        }
    }

    private KindredQuery(
            NamedSqmQueryMemento<?> named, @Nullable Class<R> resultType, SharedSessionContractImplementor session) {
        super(named, resultType, session);
    }

    private KindredQuery(
            NamedSqmQueryMemento<?> named,
            SqmStatement<R> criteria,
            @Nullable Class<R> resultType,
            SharedSessionContractImplementor session) {
        super(named, criteria, resultType, session);
    }

    /** A tuple's elements are those of its own query, and Hibernate takes no two compound selections for the same. */
    private boolean hasOwnSelection(SqmStatement<R> criteria) {
        if (criteria instanceof SqmSelectStatement<R> select) {
            for (SqmSelection<?> each :
                    select.getQueryPart().getFirstQuerySpec().getSelectClause().getSelections()) {
                if (each.getSelectableNode() instanceof SqmJpaCompoundSelection) {
                    return true;
                }
            }
        }
        return getResultType() == Tuple.class;
    }

    @SuppressWarnings("removal") // a named query keeps its lock in no other form
    public static <R> KindredQuery<R> named(
            NamedSqmQueryMemento<?> named,
            @Nullable Class<R> resultType,
            SharedSessionContractImplementor session,
            Consumer<KindredQuery<R>> defaults) {
        SqmStatement<R> criteria = (SqmStatement<R>) named.getSqmStatement();
        KindredQuery<R> query = criteria == null
                ? new KindredQuery<>(named, resultType, session)
                : new KindredQuery<>(named, criteria, resultType, session);
        defaults.accept(query);
        if (named.getLockOptions() != null) {
            query.setLockOptions(named.getLockOptions());
        }
        return query;
    }

    /** Treats a failure as Hibernate's own {@code createQuery} does. */
    public static <R> KindredQuery<R> create(
            SharedSessionContractImplementor session, Supplier<KindredQuery<R>> creation) {
        session.prepareForQueryExecution(false);
        try {
            return creation.get();
        } catch (RuntimeException e) {
            session.markForRollbackOnly();
            throw session.getExceptionConverter().convert(e);
        }
    }

    /** The query of a specification, which Hibernate would make itself; null for any other reference. */
    public static <R> @Nullable KindredQuery<R> specified(
            TypedQueryReference<R> reference, SharedSessionContractImplementor session) {
        return reference instanceof SelectionSpecificationImpl<R> specification
                ? create(
                        session,
                        () -> new KindredQuery<>(
                                (SqmStatement<R>) specification.buildCriteria(session.getCriteriaBuilder()),
                                specification.getResultType(),
                                session))
                : null;
    }

    /** The options of any query of a Kindred unit, however it was made or wrapped. */
    static MutableQueryOptions optionsOf(jakarta.persistence.Query query) {
        // Asked for an interface, Spring's proxy for a query gives itself.
        AbstractSelectionQuery<?> own = query.unwrap(AbstractSelectionQuery.class);
        if (!QueryHooks.isInstalled(own.getSessionFactory())) {
            throw new IllegalArgumentException("The query belongs to a persistence unit that does not use Kindred.");
        }
        return (MutableQueryOptions) own.getQueryOptions();
    }

    /** Treats a failure as {@code createSelectionQuery} does, which does not wrap it for JPA. */
    public static <R> SelectionQuery<R> selecting(Supplier<QueryImplementor<R>> creation) {
        QueryImplementor<R> query;
        try {
            query = creation.get();
        } catch (IllegalArgumentException e) {
            throw e.getCause() instanceof HibernateException unwrapped ? unwrapped : e;
        }
        if (!(((KindredQuery<R>) query).getSqmStatement() instanceof SqmSelectStatement)) {
            throw new IllegalSelectQueryException("A SELECT is needed here.", query.getQueryString());
        }
        return query;
    }

    /** The one part of a plan's cache key that a query can add to. */
    @Override
    public int @Nullable [] unnamedParameterIndices() {
        int[] order = super.unnamedParameterIndices();
        return SqmInternals.isCriteria(this) ? CriteriaTypes.of(getSqmStatement(), order) : order;
    }

    @Override
    public SqmQueryImplementor<R> setHint(String name, @Nullable Object value) {
        if (CursorHint.isNamed(name)) {
            return super.addQueryHint(CursorHint.encode(value));
        }
        return name.equals(HibernateHints.HINT_QUERY_DATABASE) ? this : super.setHint(name, value);
    }

    /** A hint for an SQL database's planner changes no result. */
    @Override
    public SqmQueryImplementor<R> addQueryHint(String hint) {
        return this;
    }

    @Override
    protected void collectHints(Map<String, Object> hints) {
        super.collectHints(hints);
        putIfNotNull(hints, CursorHint.NAME, CursorHint.in(getQueryOptions()));
    }
}
