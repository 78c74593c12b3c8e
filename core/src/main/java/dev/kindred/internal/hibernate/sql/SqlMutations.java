package dev.kindred.internal.hibernate.sql;

import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.spi.DomainQueryExecutionContext;
import org.hibernate.query.spi.NonSelectQueryPlan;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.internal.SimpleDeleteQueryPlan;
import org.hibernate.query.sqm.internal.SimpleNonSelectQueryPlan;
import org.hibernate.query.sqm.mutation.internal.inline.InlineMutationStrategy;
import org.hibernate.query.sqm.mutation.spi.MultiTableHandler;
import org.hibernate.query.sqm.mutation.spi.MultiTableHandlerBuildResult;
import org.hibernate.query.sqm.tree.SqmDeleteOrUpdateStatement;
import org.hibernate.query.sqm.tree.delete.SqmDeleteStatement;
import org.hibernate.sql.exec.spi.JdbcParameterBindings;

/** Runs HQL's INSERT, and the UPDATE or DELETE that the planner cannot, in those of Hibernate's ways that need no temporary table. */
public final class SqlMutations {
    private SqlMutations() {}

    public static MultiTableHandlerBuildResult change(
            SqmDeleteOrUpdateStatement<?> statement,
            DomainParameterXref parameters,
            DomainQueryExecutionContext context) {
        SessionFactoryImplementor factory = context.getSession().getFactory();
        EntityPersister target = factory.getMappingMetamodel()
                .getEntityDescriptor(statement.getTarget().getModel().getHibernateEntityName());
        if (target.hasMultipleTables()) {
            return new InlineMutationStrategy(factory.getJdbcServices().getDialect())
                    .buildHandler(statement, parameters, context);
        }
        return handling(
                statement instanceof SqmDeleteStatement<?> delete
                        ? new SimpleDeleteQueryPlan(target, delete, parameters)
                        : new SimpleNonSelectQueryPlan(statement, parameters));
    }

    public static MultiTableHandlerBuildResult handling(NonSelectQueryPlan plan) {
        return new MultiTableHandlerBuildResult(new PlanHandler(plan), JdbcParameterBindings.NO_BINDINGS);
    }

    /** The plan binds its own parameters. */
    private record PlanHandler(NonSelectQueryPlan plan) implements MultiTableHandler {
        @Override
        public JdbcParameterBindings createJdbcParameterBindings(DomainQueryExecutionContext context) {
            return JdbcParameterBindings.NO_BINDINGS;
        }

        @Override
        public boolean dependsOnParameterBindings() {
            return false;
        }

        @Override
        public boolean isCompatibleWith(JdbcParameterBindings bindings, QueryOptions options) {
            return true;
        }

        @Override
        public int execute(JdbcParameterBindings unused, DomainQueryExecutionContext context) {
            return plan.executeUpdate(context);
        }
    }
}
