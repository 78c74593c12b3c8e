package dev.kindred.internal.hibernate.adapter;

import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.write.Additions;
import org.hibernate.engine.spi.ExceptionConverter;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.internal.ExceptionConverterImpl;
import org.hibernate.resource.jdbc.spi.JdbcSessionOwner;
import org.hibernate.resource.jdbc.spi.PhysicalConnectionHandlingMode;
import org.hibernate.resource.transaction.backend.jdbc.internal.JdbcResourceLocalTransactionCoordinatorBuilderImpl;
import org.hibernate.resource.transaction.backend.jdbc.spi.JdbcResourceTransaction;
import org.hibernate.resource.transaction.backend.jdbc.spi.JdbcResourceTransactionAccess;
import org.hibernate.resource.transaction.spi.TransactionCoordinator;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorOwner;

/** Gives each session Hibernate's resource-local coordinator, with a {@link SessionWork} in place of a connection. */
public class Transactions extends JdbcResourceLocalTransactionCoordinatorBuilderImpl {
    private static final long serialVersionUID = 1;

    @Override
    public TransactionCoordinator buildTransactionCoordinator(TransactionCoordinatorOwner owner, Options options) {
        SessionWork work = new SessionWork(owner, Additions::commit);
        return new OfSession(work).build(new Owner(owner, work), options);
    }

    @Override
    public PhysicalConnectionHandlingMode getDefaultConnectionHandlingMode() {
        return PhysicalConnectionHandlingMode.DELAYED_ACQUISITION_AND_RELEASE_AFTER_TRANSACTION;
    }

    /** Hibernate's converter, except that a commit with an unknown outcome is not reported as rolled back. */
    static ExceptionConverter converter(SharedSessionContractImplementor session) {
        return new ExceptionConverterImpl(session) {
            @Override
            public RuntimeException convertCommitException(RuntimeException e) {
                return e.getCause() instanceof UnknownOutcomeException
                        ? UnknownOutcomes.forCaller(e)
                        : super.convertCommitException(e);
            }
        };
    }

    private static final class OfSession extends JdbcResourceLocalTransactionCoordinatorBuilderImpl
            implements SessionWork.Holder {
        private static final long serialVersionUID = 1;

        private final transient SessionWork work;

        OfSession(SessionWork work) {
            this.work = work;
        }

        @Override
        public SessionWork work() {
            return work;
        }

        TransactionCoordinator build(Owner owner, Options options) {
            return buildTransactionCoordinator(owner, options);
        }
    }

    private record Owner(TransactionCoordinatorOwner session, SessionWork work)
            implements TransactionCoordinatorOwner, JdbcResourceTransactionAccess {
        @Override
        public JdbcResourceTransaction getResourceLocalTransaction() {
            return work;
        }

        @Override
        public boolean isActive() {
            return session.isActive();
        }

        @Override
        public void afterTransactionBegin() {
            session.afterTransactionBegin();
        }

        @Override
        public void beforeTransactionCompletion() {
            session.beforeTransactionCompletion();
        }

        @Override
        public void afterTransactionCompletion(boolean successful, boolean delayed) {
            session.afterTransactionCompletion(successful, delayed);
        }

        @Override
        public JdbcSessionOwner getJdbcSessionOwner() {
            return session.getJdbcSessionOwner();
        }

        @Override
        public void setTransactionTimeOut(int seconds) {
            session.setTransactionTimeOut(seconds);
            work.limitTime(seconds);
        }

        @Override
        public void flushBeforeTransactionCompletion() {
            session.flushBeforeTransactionCompletion();
        }
    }
}
