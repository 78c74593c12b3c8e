package dev.kindred.hibernate.boot;

import dev.kindred.hibernate.persist.Failures;
import dev.kindred.hibernate.query.KindredQuery;
import dev.kindred.hibernate.query.Statements;
import org.hibernate.engine.creation.internal.SessionCreationOptions;
import org.hibernate.engine.spi.ExceptionConverter;
import org.hibernate.internal.SessionFactoryImpl;
import org.hibernate.internal.StatelessSessionImpl;
import org.hibernate.query.SelectionQuery;
import org.hibernate.query.spi.QueryImplementor;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.jspecify.annotations.Nullable;

/** Hibernate's stateless session, with Kindred's account of a failed commit. */
@SuppressWarnings("unchecked") // inherited from Hibernate's own overrides
final class KindredStatelessSession extends StatelessSessionImpl {
    private static final long serialVersionUID = 1;

    KindredStatelessSession(SessionFactoryImpl factory, SessionCreationOptions options) {
        super(factory, options);
    }

    @Override
    public ExceptionConverter getExceptionConverter() {
        return Failures.converter(this);
    }

    @Override
    protected void applyQuerySettingsAndHints(SelectionQuery<?> query) {
        Statements.of(getFactory()).check(query);
    }

    @Override
    protected void applyQuerySettingsAndHints(org.hibernate.query.Query<?> query) {
        applyQuerySettingsAndHints((SelectionQuery<?>) query);
    }

    @Override
    public <T> QueryImplementor<T> createQuery(String hql, @Nullable Class<T> resultType) {
        return KindredQuery.create(
                this, () -> checked(new KindredQuery<>(hql, interpretHql(hql, resultType), resultType, this)));
    }

    @Override
    public <T> SelectionQuery<T> createSelectionQuery(String hql, @Nullable Class<T> resultType) {
        return KindredQuery.selecting(createQuery(hql, resultType));
    }

    @Override
    protected <T> QueryImplementor<T> createCriteriaQuery(SqmStatement<T> criteria, @Nullable Class<T> resultType) {
        return checked(new KindredQuery<>(criteria, resultType, this));
    }

    private <T> KindredQuery<T> checked(KindredQuery<T> query) {
        applyQuerySettingsAndHints(query);
        return query;
    }
}
