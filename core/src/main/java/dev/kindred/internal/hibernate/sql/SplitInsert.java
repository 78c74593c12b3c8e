package dev.kindred.internal.hibernate.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.sql.SqlEngine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.mutation.EntityTableMapping;
import org.hibernate.query.SemanticException;
import org.hibernate.query.spi.DomainQueryExecutionContext;
import org.hibernate.query.sqm.internal.CacheableSqmInterpretation;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.internal.SimpleNonSelectQueryPlan;
import org.hibernate.query.sqm.mutation.internal.MultiTableSqmMutationConverter;
import org.hibernate.query.sqm.sql.BaseSqmToSqlAstConverter;
import org.hibernate.query.sqm.sql.SqmTranslation;
import org.hibernate.query.sqm.sql.StandardSqmTranslation;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.insert.SqmInsertSelectStatement;
import org.hibernate.query.sqm.tree.insert.SqmInsertStatement;
import org.hibernate.query.sqm.tree.insert.SqmInsertValuesStatement;
import org.hibernate.query.sqm.tree.insert.SqmValues;
import org.hibernate.sql.ast.tree.MutationStatement;
import org.hibernate.sql.ast.tree.expression.ColumnReference;
import org.hibernate.sql.ast.tree.from.NamedTableReference;
import org.hibernate.sql.ast.tree.from.TableGroup;
import org.hibernate.sql.ast.tree.insert.InsertSelectStatement;
import org.hibernate.sql.ast.tree.insert.Values;
import org.hibernate.sql.exec.spi.ExecutionContext;
import org.hibernate.sql.exec.spi.JdbcOperationQueryMutation;
import org.hibernate.sql.exec.spi.JdbcParameterBinder;
import org.hibernate.sql.exec.spi.JdbcParameterBindings;
import org.jspecify.annotations.Nullable;

/**
 * HQL's INSERT for an entity with several tables. Hibernate would gather the rows in a temporary table. Here its
 * translation of the VALUES or SELECT runs as a query, and each row of that becomes a row in each table.
 */
public final class SplitInsert extends SimpleNonSelectQueryPlan {
    /** What Hibernate writes before the source. */
    private static final Pattern TARGET = Pattern.compile("(?s)^.*?insert into\\s.*?\\)");

    /** The table of each column that the statement fills, by the alias that its reference has. */
    private final Map<String, String> tables = new ConcurrentHashMap<>();

    public SplitInsert(SqmInsertStatement<?> statement, DomainParameterXref parameters) {
        super(statement, parameters);
    }

    private EntityPersister target(SharedSessionContractImplementor session) {
        return session.getFactory()
                .getMappingMetamodel()
                .getEntityDescriptor(getStatement().getTarget().getEntityName());
    }

    @Override
    protected SqmTranslation<? extends MutationStatement> buildTranslation(
            SqmDmlStatement<?> statement, DomainParameterXref parameters, DomainQueryExecutionContext context) {
        SharedSessionContractImplementor session = context.getSession();
        SqmInsertStatement<?> given = (SqmInsertStatement<?>) statement;
        EntityPersister target = target(session);
        if (given.getConflictClause() != null) {
            throw new SemanticException("Kindred does not support ON CONFLICT for " + target.getEntityName()
                    + ", which has several tables. Leave out the rows that exist with NOT EXISTS.");
        }
        MultiTableSqmMutationConverter converter = new MultiTableSqmMutationConverter(
                target,
                given,
                given.getTarget(),
                parameters,
                context.getQueryOptions(),
                session.getLoadQueryInfluencers(),
                context.getQueryParameterBindings(),
                session.getFactory().getSqlTranslationEngine());
        TableGroup group = converter.getMutatingTableGroup();
        NamedTableReference primary = (NamedTableReference) group.getPrimaryTableReference();
        InsertSelectStatement insert = new InsertSelectStatement(primary, target);
        BaseSqmToSqlAstConverter.AdditionalInsertValues more = converter.visitInsertionTargetPaths(
                (assignable, columns) -> insert.addTargetColumnReferences(columns), given, target, group);
        if (given instanceof SqmInsertSelectStatement<?> select) {
            insert.setSourceSelectStatement(converter.visitQueryPart(select.getSelectQueryPart()));
            insert.getSourceSelectStatement()
                    .visitQuerySpecs(query -> more.applySelections(query, session.getFactory()));
        } else {
            for (SqmValues row : ((SqmInsertValuesStatement<?>) given).getValuesList()) {
                Values values = converter.visitValues(row);
                more.applyValues(values);
                insert.getValuesList().add(values);
            }
        }
        tables.put(primary.getIdentificationVariable(), primary.getTableExpression());
        group.getTableReferenceJoins()
                .forEach(join -> tables.put(
                        join.getJoinedTableReference().getIdentificationVariable(),
                        join.getJoinedTableReference().getTableExpression()));
        return new StandardSqmTranslation<>(
                insert,
                converter.getJdbcParamsBySqmParam(),
                converter.getSqmParameterMappingModelExpressibleResolutions(),
                converter.getSqlExpressionResolver(),
                converter.getFromClauseAccess());
    }

    @Override
    protected int execute(
            CacheableSqmInterpretation<MutationStatement, JdbcOperationQueryMutation> translated,
            JdbcParameterBindings bindings,
            ExecutionContext context) {
        SharedSessionContractImplementor session = context.getSession();
        JdbcOperationQueryMutation operation = translated.jdbcOperation();
        session.autoFlushIfRequired(operation.getAffectedTableNames());
        try (Connection connection = SessionSql.connect(session);
                PreparedStatement source = connection.prepareStatement(SqlEngine.AS_H2
                        + TARGET.matcher(operation.getSqlString()).replaceFirst(""))) {
            int position = 1;
            for (JdbcParameterBinder binder : operation.getParameterBinders()) {
                binder.bindParameterValue(source, position++, bindings, context);
            }
            source.setQueryTimeout(
                    Objects.requireNonNullElse(context.getQueryOptions().getTimeout(), 0));
            int count = 0;
            try (ResultSet rows = source.executeQuery()) {
                for (; rows.next(); count++) {
                    insert(
                            target(session),
                            ((InsertSelectStatement) translated.statement()).getTargetColumns(),
                            rows,
                            connection);
                }
            }
            return count;
        } catch (SQLException e) {
            session.markForRollbackOnly();
            throw session.getJdbcServices()
                    .getSqlExceptionHelper()
                    .convert(e, "JDBC exception executing SQL", operation.getSqlString());
        }
    }

    /** The base table comes first, and gives the id if the row has none. */
    private void insert(EntityPersister target, List<ColumnReference> columns, ResultSet row, Connection connection)
            throws SQLException {
        Map<String, Map<String, @Nullable Object>> byTable = new HashMap<>();
        Map<Integer, Object> id = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            byTable.computeIfAbsent(
                            requireNonNull(tables.get(columns.get(i).getQualifier())), unused -> new LinkedHashMap<>())
                    .put(columns.get(i).getColumnExpression(), row.getObject(i + 1));
        }
        for (EntityTableMapping table : target.getTableMappings()) {
            List<String> key = keyOf(table);
            byTable.getOrDefault(table.getTableName(), Map.of()).forEach((column, value) -> {
                if (key.contains(column) && value != null) {
                    id.put(key.indexOf(column), value);
                }
            });
        }
        for (EntityTableMapping table : target.getTableMappings()) {
            Map<String, @Nullable Object> values = byTable.getOrDefault(table.getTableName(), new LinkedHashMap<>());
            List<String> key = keyOf(table);
            if (!table.isInverse()
                    && !(table.isOptional() && values.values().stream().allMatch(Objects::isNull))) {
                for (int part = 0; part < key.size(); part++) {
                    values.put(key.get(part), id.get(part));
                }
                String sql = "select %s from final table (insert into %s (%s) values (%s))"
                        .formatted(
                                String.join(", ", key),
                                table.getTableName(),
                                String.join(", ", values.keySet()),
                                String.join(", ", Collections.nCopies(values.size(), "?")));
                try (PreparedStatement insert = connection.prepareStatement(sql)) {
                    int position = 1;
                    for (Object value : values.values()) {
                        insert.setObject(position++, value);
                    }
                    try (ResultSet inserted = insert.executeQuery()) {
                        inserted.next();
                        for (int part = 0; part < key.size(); part++) {
                            id.put(part, inserted.getObject(part + 1));
                        }
                    }
                }
            }
        }
    }

    private static List<String> keyOf(EntityTableMapping table) {
        List<String> key = new ArrayList<>();
        table.getKeyMapping().forEachSelectable((index, column) -> key.add(column.getSelectionExpression()));
        return key;
    }
}
