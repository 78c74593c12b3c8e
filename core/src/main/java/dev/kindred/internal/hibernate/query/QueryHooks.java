package dev.kindred.internal.hibernate.query;

import dev.kindred.internal.hibernate.query.compile.CompiledChange;
import dev.kindred.internal.hibernate.query.compile.CompiledSelect;
import dev.kindred.internal.hibernate.query.compile.StatementLayout;
import dev.kindred.internal.hibernate.sql.SplitInsert;
import dev.kindred.internal.hibernate.sql.SqlMutations;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.dialect.sql.ast.H2SqlAstTranslator;
import org.hibernate.engine.jdbc.internal.JdbcServicesImpl;
import org.hibernate.engine.jdbc.internal.JdbcServicesInitiator;
import org.hibernate.engine.jdbc.spi.JdbcServices;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.MappingModelExpressible;
import org.hibernate.query.spi.DomainQueryExecutionContext;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.QueryParameterBindings;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.mutation.spi.MultiTableHandlerBuildResult;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableInsertStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.hibernate.query.sqm.sql.SqmTranslation;
import org.hibernate.query.sqm.sql.SqmTranslator;
import org.hibernate.query.sqm.sql.SqmTranslatorFactory;
import org.hibernate.query.sqm.sql.StandardSqmTranslation;
import org.hibernate.query.sqm.sql.internal.StandardSqmTranslator;
import org.hibernate.query.sqm.tree.SqmDeleteOrUpdateStatement;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.expression.JpaCriteriaParameter;
import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.hibernate.query.sqm.tree.insert.SqmInsertStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.sql.ast.SqlAstTranslator;
import org.hibernate.sql.ast.spi.SqlAstCreationContext;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslator;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslatorFactory;
import org.hibernate.sql.ast.tree.MutationStatement;
import org.hibernate.sql.ast.tree.select.QuerySpec;
import org.hibernate.sql.ast.tree.select.SelectStatement;
import org.hibernate.sql.exec.internal.JdbcOperationQuerySelect;
import org.hibernate.sql.exec.spi.JdbcMutationExecutor;
import org.hibernate.sql.exec.spi.JdbcOperation;
import org.hibernate.sql.exec.spi.JdbcParameterBindings;
import org.hibernate.sql.exec.spi.JdbcSelect;
import org.hibernate.sql.exec.spi.JdbcSelectExecutor;
import org.hibernate.type.JavaObjectType;
import org.jspecify.annotations.Nullable;

/**
 * Every place where Kindred steps into Hibernate's way from a parsed statement to SQL. Hibernate offers these hooks only
 * through internal types, which this class, {@link KindredQuery} and {@link SqmInternals} keep from the others.
 *
 * <p>A SELECT is compiled where Hibernate would translate it, travels as an empty SQL tree and then as a JDBC operation
 * without text, which Hibernate caches, and reaches the {@link PlanExecutor}. UPDATE and DELETE take the way that
 * Hibernate has for entities with several tables. What the planner cannot run is left to Hibernate's translation.
 */
public final class QueryHooks {
    private QueryHooks() {}

    /** Replaces any strategies that the application has set, since they would create temporary tables. */
    public static void install(StandardServiceRegistryBuilder builder) {
        builder.applySetting(AvailableSettings.QUERY_MULTI_TABLE_MUTATION_STRATEGY, Mutations.class.getName());
        builder.applySetting(AvailableSettings.QUERY_MULTI_TABLE_INSERT_STRATEGY, Inserts.class.getName());
        builder.addInitiator(new JdbcServicesInitiator() {
            @Override
            public JdbcServices initiateService(Map<String, Object> settings, ServiceRegistryImplementor registry) {
                return new Services();
            }
        });
    }

    static boolean isInstalled(SessionFactoryImplementor factory) {
        return factory.getJdbcServices() instanceof Services;
    }

    static Statements statements(SessionFactoryImplementor factory) {
        Services services = (Services) factory.getJdbcServices();
        Statements known = services.statements;
        if (known == null) {
            known = new Statements(factory);
            services.statements = known;
        }
        return known;
    }

    /** Null if the operation is real SQL. */
    static @Nullable PlannedSelect planIn(JdbcSelect operation) {
        return operation instanceof Operation planned ? planned.select : null;
    }

    private static Parameters parameters(StatementLayout layout, DomainParameterXref xref) {
        return new Parameters(layout.parameters(), parameter -> {
            SqmParameter<?> wrapper = parameter instanceof JpaCriteriaParameter
                    ? xref.getParameterResolutions()
                            .getJpaCriteriaParamResolutions()
                            .get(parameter)
                    : null;
            return xref.getQueryParameter(wrapper != null ? wrapper : parameter);
        });
    }

    private static final class Services extends JdbcServicesImpl {
        private static final long serialVersionUID = 1;

        private final transient PlanExecutor executor = new PlanExecutor();
        private transient volatile @Nullable Statements statements;

        @Override
        public JdbcSelectExecutor getJdbcSelectExecutor() {
            return executor;
        }

        @Override
        public JdbcMutationExecutor getJdbcMutationExecutor() {
            return executor.sql();
        }
    }

    /** A plan suits any parameters and options. */
    private static final class Operation extends JdbcOperationQuerySelect {
        final PlannedSelect select;

        Operation(PlannedSelect select) {
            super("", List.of(), null, select.compiled().layout().querySpaces());
            this.select = select;
        }

        @Override
        public boolean usesLimitParameters() {
            return true;
        }

        @Override
        public boolean isCompatibleWith(JdbcParameterBindings bindings, QueryOptions options) {
            return true;
        }
    }

    /** Takes the place of both of Hibernate's translations, from SQM to a SQL tree and from that to SQL. */
    public static final class Translators extends StandardSqlAstTranslatorFactory implements SqmTranslatorFactory {
        /** An empty SQL tree, which carries a plan from the first translation to the second. */
        private static final class Carrier extends SelectStatement {
            final PlannedSelect select;

            Carrier(PlannedSelect select) {
                super(new QuerySpec(true));
                this.select = select;
            }
        }

        @Override
        public SqmTranslator<SelectStatement> createSelectTranslator(
                SqmSelectStatement<?> statement,
                QueryOptions options,
                DomainParameterXref parameters,
                QueryParameterBindings bindings,
                LoadQueryInfluencers influencers,
                SqlAstCreationContext context,
                boolean deduplicate) {
            CompiledSelect compiled =
                    Statements.of(influencers.getSessionFactory()).select(statement);
            return new StandardSqmTranslator<>(
                    statement, options, parameters, bindings, influencers, context, deduplicate) {
                @Override
                public SqmTranslation<SelectStatement> translate() {
                    return compiled == null
                            ? super.translate()
                            : new StandardSqmTranslation<>(
                                    new Carrier(new PlannedSelect(
                                            statement, compiled, parameters(compiled.layout(), parameters))),
                                    Map.of(),
                                    untyped(parameters),
                                    null,
                                    null);
                }
            };
        }

        /** Hibernate wants a JDBC type for each parameter, and fails to guess one for an embeddable. None is ever used. */
        private static Map<SqmParameter<?>, MappingModelExpressible<?>> untyped(DomainParameterXref parameters) {
            IdentityHashMap<SqmParameter<?>, MappingModelExpressible<?>> types = new IdentityHashMap<>();
            parameters
                    .getParameterResolutions()
                    .getSqmParameters()
                    .forEach(parameter -> types.put(parameter, JavaObjectType.INSTANCE));
            return types;
        }

        @Override
        public SqmTranslator<? extends MutationStatement> createMutationTranslator(
                SqmDmlStatement<?> statement,
                QueryOptions options,
                DomainParameterXref parameters,
                QueryParameterBindings bindings,
                LoadQueryInfluencers influencers,
                SqlAstCreationContext context) {
            return new StandardSqmTranslator<>(statement, options, parameters, bindings, influencers, context, false);
        }

        @Override
        protected <T extends JdbcOperation> SqlAstTranslator<T> buildTranslator(
                SessionFactoryImplementor factory, org.hibernate.sql.ast.tree.Statement statement) {
            return new H2SqlAstTranslator<>(factory, statement);
        }

        @Override
        public SqlAstTranslator<JdbcSelect> buildSelectTranslator(
                SessionFactoryImplementor factory, SelectStatement statement) {
            if (!(statement instanceof Carrier carrier)) {
                return buildTranslator(factory, statement);
            }
            return new StandardSqlAstTranslator<>(factory, statement) {
                @Override
                public JdbcSelect translate(JdbcParameterBindings bindings, QueryOptions options) {
                    return new Operation(carrier.select);
                }
            };
        }
    }

    /** Hibernate creates it by name. */
    public static final class Mutations implements SqmMultiTableMutationStrategy {
        @Override
        public MultiTableHandlerBuildResult buildHandler(
                SqmDeleteOrUpdateStatement<?> statement,
                DomainParameterXref declared,
                DomainQueryExecutionContext context) {
            CompiledChange change =
                    statements(context.getSession().getFactory()).change(statement);
            return change == null
                    ? SqlMutations.change(statement, declared, context)
                    : SqlMutations.handling(new BulkStatement(change, parameters(change.layout(), declared)));
        }
    }

    /** Hibernate creates it by name. */
    public static final class Inserts implements SqmMultiTableInsertStrategy {
        @Override
        public MultiTableHandlerBuildResult buildHandler(
                SqmInsertStatement<?> statement, DomainParameterXref declared, DomainQueryExecutionContext context) {
            return SqlMutations.handling(new SplitInsert(statement, declared));
        }
    }
}
