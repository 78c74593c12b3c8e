package dev.kindred.internal.hibernate.query;

import dev.kindred.internal.hibernate.query.compile.CompiledSelect;
import java.util.IdentityHashMap;
import java.util.Map;
import org.hibernate.dialect.sql.ast.H2SqlAstTranslator;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.MappingModelExpressible;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.QueryParameterBindings;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.sql.SqmTranslation;
import org.hibernate.query.sqm.sql.SqmTranslator;
import org.hibernate.query.sqm.sql.SqmTranslatorFactory;
import org.hibernate.query.sqm.sql.StandardSqmTranslation;
import org.hibernate.query.sqm.sql.internal.StandardSqmTranslator;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.sql.ast.SqlAstTranslator;
import org.hibernate.sql.ast.spi.SqlAstCreationContext;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslator;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslatorFactory;
import org.hibernate.sql.ast.tree.MutationStatement;
import org.hibernate.sql.ast.tree.select.QuerySpec;
import org.hibernate.sql.ast.tree.select.SelectStatement;
import org.hibernate.sql.exec.spi.JdbcParameterBindings;
import org.hibernate.sql.exec.spi.JdbcSelect;
import org.hibernate.type.JavaObjectType;

/** Takes the place of both of Hibernate's translations, from SQM to a SQL tree and from that to SQL. */
public final class PlanTranslators extends StandardSqlAstTranslatorFactory implements SqmTranslatorFactory {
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
        CompiledSelect compiled = Statements.of(influencers.getSessionFactory()).select(statement);
        return new StandardSqmTranslator<>(
                statement, options, parameters, bindings, influencers, context, deduplicate) {
            @Override
            public SqmTranslation<SelectStatement> translate() {
                return new StandardSqmTranslation<>(
                        new Carrier(new PlannedSelect(statement, compiled, parameters)),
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

    /** Only INSERT gets here, and compiling it refuses it. */
    @Override
    public SqmTranslator<? extends MutationStatement> createMutationTranslator(
            SqmDmlStatement<?> statement,
            QueryOptions options,
            DomainParameterXref parameters,
            QueryParameterBindings bindings,
            LoadQueryInfluencers influencers,
            SqlAstCreationContext context) {
        Statements.of(influencers.getSessionFactory()).change(statement);
        throw new IllegalStateException("UPDATE and DELETE go through BulkStatements.");
    }

    @Override
    public SqlAstTranslator<JdbcSelect> buildSelectTranslator(
            SessionFactoryImplementor factory, SelectStatement statement) {
        if (!(statement instanceof Carrier carrier)) {
            return new H2SqlAstTranslator<>(factory, statement);
        }
        return new StandardSqlAstTranslator<>(factory, statement) {
            @Override
            public JdbcSelect translate(JdbcParameterBindings bindings, QueryOptions options) {
                return carrier.select;
            }
        };
    }
}
