package dev.kindred.internal.hibernate.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.StringJoiner;
import org.hibernate.StaleObjectStateException;
import org.hibernate.StaleStateException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.mutation.DeleteCoordinator;
import org.hibernate.persister.entity.mutation.EntityTableMapping;
import org.hibernate.sql.model.MutationOperationGroup;
import org.jspecify.annotations.Nullable;

/** Removes the entities of a class that has {@code @SQLDelete} as Hibernate would: by one statement for each table, the root's last. */
public record CustomDeletes(EntityPersister persister) implements DeleteCoordinator {

    @Override
    public @Nullable MutationOperationGroup getStaticMutationOperationGroup() {
        return null;
    }

    @Override
    public void delete(
            @Nullable Object entity, Object id, @Nullable Object version, SharedSessionContractImplementor session) {
        EntityTableMapping[] tables = persister.getTableMappings();
        for (int i = tables.length - 1; i >= 0; i--) {
            if (!tables[i].isInverse() && !tables[i].isCascadeDeleteEnabled()) {
                delete(tables[i], id, tables[i].isIdentifierTable() ? version : null, session);
            }
        }
    }

    private void delete(
            EntityTableMapping table, Object id, @Nullable Object version, SharedSessionContractImplementor session) {
        String custom = table.getDeleteDetails().getCustomSql();
        String sql = custom != null ? custom : standard(table, version != null);
        try (PreparedStatement statement =
                new SessionSql(session).prepare(sql, java.sql.ResultSet.TYPE_FORWARD_ONLY, custom == null)) {
            persister.getIdentifierType().nullSafeSet(statement, id, 1, session);
            if (version != null) {
                persister
                        .getVersionType()
                        .nullSafeSet(statement, version, table.getKeyMapping().getColumnCount() + 1, session);
            }
            int count = statement.executeUpdate();
            if (!table.isOptional()) {
                table.getDeleteDetails().getExpectation().verifyOutcome(count, statement, -1, sql);
            }
            session.getJdbcCoordinator()
                    .getLogicalConnection()
                    .getResourceRegistry()
                    .release(statement);
        } catch (StaleStateException e) {
            throw new StaleObjectStateException(persister.getEntityName(), id, e);
        } catch (SQLException e) {
            throw session.getJdbcServices()
                    .getSqlExceptionHelper()
                    .convert(e, "The @SQLDelete of " + persister.getJpaEntityName() + " failed", sql);
        }
    }

    private String standard(EntityTableMapping table, boolean versioned) {
        StringJoiner sql = new StringJoiner(" = ? and ", "delete from " + table.getTableName() + " where ", " = ?");
        table.getKeyMapping().forEachSelectable((index, column) -> sql.add(column.getSelectionExpression()));
        return (versioned ? sql.add(persister.getVersionMapping().getSelectionExpression()) : sql).toString();
    }
}
