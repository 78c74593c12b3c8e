package dev.kindred.internal.hibernate.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.internal.sql.SqlHost;
import dev.kindred.datastore.internal.sql.StatementContext;
import dev.kindred.datastore.internal.sql.UncheckedSqlException;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.RowWriter;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.write.IdGenerator;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.work.EntityRowWriter;
import dev.kindred.internal.work.UnitOfWork;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.jdbc.spi.JdbcSessionContext;
import org.jspecify.annotations.Nullable;

/** Runs statements in a session's transaction or, if they only read and it has none, from a snapshot. */
public final class SessionSql implements SqlHost {
    private final SharedSessionContractImplementor session;
    private final SessionWork work;
    private final Consumer<Entity> onRead;

    /** @param onRead hears of each entity whose row a statement looks at */
    SessionSql(SharedSessionContractImplementor session, Consumer<Entity> onRead) {
        this.session = session;
        this.work = SessionWork.of(session);
        this.onRead = onRead;
    }

    SessionSql(SharedSessionContractImplementor session) {
        this(session, entity -> {});
    }

    /** A connection whose statements see what the session has flushed. */
    public static Connection connect(SharedSessionContractImplementor session) throws SQLException {
        return SessionWork.of(session).unit().tables().engine().connect(new SessionSql(session));
    }

    /** Prepares a statement as Hibernate prepares its own: inspected, logged, counted, and closed with the transaction at the latest. */
    PreparedStatement prepare(String given, int resultSetType) {
        JdbcSessionContext context =
                session.getJdbcCoordinator().getJdbcSessionOwner().getJdbcSessionContext();
        String sql = Objects.requireNonNullElse(context.getStatementInspector().inspect(given), given);
        session.getJdbcServices().getSqlStatementLogger().logStatement(sql);
        context.getEventHandler().jdbcPrepareStatementStart();
        try {
            PreparedStatement statement = work.unit().tables().engine().prepare(this, sql, resultSetType);
            session.getJdbcCoordinator()
                    .getLogicalConnection()
                    .getResourceRegistry()
                    .register(statement, true);
            return statement;
        } catch (SQLException e) {
            throw session.getJdbcServices().getSqlExceptionHelper().convert(e, "Could not prepare statement", sql);
        } finally {
            context.getEventHandler().jdbcPrepareStatementEnd();
        }
    }

    @Override
    public <T extends @Nullable Object> T run(boolean writes, StatementWork<T> statement) throws SQLException {
        return UncheckedSqlException.unwrapping(() -> work.read(unit -> {
            SessionContext context = new SessionContext(unit);
            try {
                if (writes) {
                    context.writer();
                }
                T result = UncheckedSqlException.wrapping(() -> statement.run(context));
                if (context.hasWritten()) {
                    work.checkFlushed();
                }
                return result;
            } catch (RuntimeException e) {
                // Some rows may be changed already, and must not be committed without the rest.
                if (context.hasWritten()) {
                    session.markForRollbackOnly();
                }
                throw e;
            }
        }));
    }

    @Override
    public boolean isAutoCommit() {
        return !session.isTransactionInProgress();
    }

    private final class SessionContext implements StatementContext {
        private final UnitOfWork unit;
        private @Nullable EntityRowWriter writer;

        SessionContext(UnitOfWork unit) {
            this.unit = unit;
            unit.useCache(CacheUse.BYPASS);
        }

        @Override
        public EntityReader reader() {
            return unit.reader();
        }

        @Override
        public void noteRead(Entity entity) {
            unit.noteKey(entity.key());
            onRead.accept(entity);
        }

        @Override
        public RowWriter writer() {
            if (writer == null) {
                work.write(writable ->
                        writer = new EntityRowWriter(writable, work.unit().tables()::modelOf, this::newId));
            }
            return requireNonNull(writer);
        }

        @Override
        public long nextValue(String sequence) {
            return new Sequences(work.unit()).next(sequence, work.tenancy());
        }

        boolean hasWritten() {
            return writer != null && writer.hasWritten();
        }

        private @Nullable Object newId(KindModel kind) {
            return work.unit().persister(kind.root()).getGenerator() instanceof IdGenerator counter
                    ? counter.nextStored(work.tenancy())
                    : null;
        }

        @Override
        public @Nullable Entity lock(Entity entity, int timeoutMillis) {
            if (writer == null && session.isTransactionInProgress()) {
                unit.transaction().lock(entity.key(), LockRequest.EXCLUSIVE);
            }
            return entity;
        }
    }
}
