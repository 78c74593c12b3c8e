package dev.kindred.spring;

import dev.kindred.Kindred;
import dev.kindred.datastore.Isolation;
import jakarta.persistence.EntityManager;
import java.sql.SQLException;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.vendor.HibernateJpaDialect;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Spring's transactions on Kindred's, which take a JDBC connection only if the application's SQL asks for one. */
final class KindredJpaDialect extends HibernateJpaDialect {
    private static final long serialVersionUID = 1;

    private final transient StoreChoice store;

    KindredJpaDialect(StoreChoice store) {
        this.store = store;
        setPrepareConnection(false);
    }

    @Override
    public Object beginTransaction(EntityManager manager, TransactionDefinition definition) throws SQLException {
        Object begun = super.beginTransaction(manager, atDefaultIsolation(definition));
        if (definition.getIsolationLevel() != TransactionDefinition.ISOLATION_DEFAULT) {
            Kindred.setIsolation(
                    manager,
                    switch (definition.getIsolationLevel()) {
                        case TransactionDefinition.ISOLATION_SERIALIZABLE -> Isolation.SERIALIZABLE;
                        case TransactionDefinition.ISOLATION_REPEATABLE_READ -> Isolation.REPEATABLE_READ;
                        default -> Isolation.READ_COMMITTED;
                    });
        }
        if (definition.isReadOnly()) {
            Kindred.refuseWrites(manager);
        } else {
            // Nothing here shows whether a @Retryable stands around the transaction.
            Kindred.expectRetry(manager);
        }
        // Spring suspends a transaction by taking its entity manager from the thread.
        Kindred.suspendWhile(
                manager,
                () -> TransactionSynchronizationManager.getResourceMap().values().stream()
                        .noneMatch(resource -> resource instanceof EntityManagerHolder holder
                                && holder.getEntityManager().equals(manager)));
        return begun;
    }

    /** Spring would set any other level on a JDBC connection. */
    private static TransactionDefinition atDefaultIsolation(TransactionDefinition definition) {
        if (definition.getIsolationLevel() == TransactionDefinition.ISOLATION_DEFAULT) {
            return definition;
        }

        DefaultTransactionDefinition plain = new DefaultTransactionDefinition(definition);
        plain.setIsolationLevel(TransactionDefinition.ISOLATION_DEFAULT);
        return plain;
    }

    @Override
    public ConnectionHandle getJdbcConnection(EntityManager manager, boolean readOnly) {
        return new JoinedConnections(manager, store).withTestScripts();
    }
}
