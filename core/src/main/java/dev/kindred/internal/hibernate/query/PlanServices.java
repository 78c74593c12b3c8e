package dev.kindred.internal.hibernate.query;

import java.util.Map;
import org.hibernate.engine.jdbc.internal.JdbcServicesImpl;
import org.hibernate.engine.jdbc.internal.JdbcServicesInitiator;
import org.hibernate.engine.jdbc.spi.JdbcServices;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.sql.exec.spi.JdbcSelectExecutor;
import org.jspecify.annotations.Nullable;

/** Hibernate's JDBC services, with an executor that runs plans. */
public final class PlanServices extends JdbcServicesImpl {
    private static final long serialVersionUID = 1;

    /** Installs these in a service registry. */
    public static final class Initiator extends JdbcServicesInitiator {
        @Override
        public JdbcServices initiateService(Map<String, Object> settings, ServiceRegistryImplementor registry) {
            return new PlanServices();
        }
    }

    private transient volatile @Nullable Statements statements;

    private PlanServices() {}

    Statements statements(SessionFactoryImplementor factory) {
        Statements known = statements;
        if (known == null) {
            known = new Statements(factory);
            statements = known;
        }
        return known;
    }

    @Override
    public JdbcSelectExecutor getJdbcSelectExecutor() {
        return PlanExecutor.INSTANCE;
    }
}
