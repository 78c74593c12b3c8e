package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.adapter.KindredSessionFactory;
import dev.kindred.internal.hibernate.compat.DroppedHints;
import dev.kindred.internal.hibernate.query.CursorHint;
import dev.kindred.internal.hibernate.query.QueryHooks;
import dev.kindred.internal.hibernate.query.Statements;
import dev.kindred.internal.hibernate.session.Unit;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.query.spi.NativeQueryInterpreter;
import org.hibernate.engine.query.spi.NativeQueryInterpreterInitiator;
import org.hibernate.service.spi.SessionFactoryServiceContributor;
import org.hibernate.service.spi.SessionFactoryServiceInitiatorContext;
import org.hibernate.service.spi.SessionFactoryServiceRegistryBuilder;

/** Plugs in the dialect and the services that run queries. */
public final class QueryWiring implements SessionFactoryServiceContributor {
    static void contribute(StandardServiceRegistryBuilder builder) {
        builder.applySetting(AvailableSettings.DIALECT, new StorageDialect());
        QueryHooks.install(builder);
        DroppedHints.refuse(CursorHint.NAME, CursorHint.DROPPED);
    }

    /** Every factory of the JVM comes this way, whether or not it is Kindred's. */
    @Override
    public void contribute(SessionFactoryServiceRegistryBuilder builder) {
        builder.addInitiator(new NativeQueryInterpreterInitiator() {
            @Override
            public NativeQueryInterpreter initiateService(SessionFactoryServiceInitiatorContext context) {
                if (context.getSessionFactory() instanceof KindredSessionFactory factory
                        && context.getSessionFactoryOptions().isNamedQueryStartupCheckingEnabled()) {
                    context.getServiceRegistry()
                            .requireService(Unit.class)
                            .checkQueriesBy(() -> Statements.of(factory).checkNamed());
                }
                return super.initiateService(context);
            }
        });
    }
}
