package dev.kindred.internal.hibernate.sql;

import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.tool.schema.spi.CommandAcceptanceException;
import org.hibernate.tool.schema.spi.GenerationTarget;
import org.jspecify.annotations.Nullable;

/**
 * Takes the statements of {@code import.sql} and other load scripts. As on a database, each commits by itself, and one
 * that fails is for Hibernate to log or throw. Only a row that leaves its entity incomplete waits for the next.
 */
public final class LoadScripts implements GenerationTarget {
    /** Scripts that give ids by hand end so. It is all the DDL that means something here. */
    private static final Pattern RESTART = Pattern.compile(
            "(?is)\\s*alter\\s+(?:sequence\\s+(?:if\\s+exists\\s+)?(?<sequence>\\S+)\\s+restart(?:\\s+with)?|table\\s+(?<table>\\S+)\\s+(?:alter\\s+(?:column\\s+)?\\S+\\s+restart(?:\\s+with)?|auto_increment\\s*=?))\\s*(?<first>\\d{1,18})[\\s;]*");

    private final SessionFactoryImplementor factory;
    private @Nullable SharedSessionContractImplementor session;

    public LoadScripts(SessionFactoryImplementor factory) {
        this.factory = factory;
    }

    @Override
    public void prepare() {}

    @Override
    public void accept(String sql) {
        try {
            Matcher restart = RESTART.matcher(sql);
            if (!restart.matches()) {
                run(sql);
            } else if (restart.group("table") != null) {
                new Sequences(Unit.of(factory))
                        .restartIdentity(restart.group("table"), Long.parseLong(restart.group("first")));
            } else {
                new Sequences(Unit.of(factory))
                        .restartSequence(restart.group("sequence"), Long.parseLong(restart.group("first")));
            }
        } catch (SQLException | PersistenceException e) {
            end();
            throw new CommandAcceptanceException("Error executing \"" + sql.strip() + "\": " + e.getMessage(), e);
        }
    }

    private void run(String sql) throws SQLException {
        factory.getJdbcServices().getSqlStatementLogger().logStatement(sql);
        if (session == null) {
            session = (SharedSessionContractImplementor) factory.openStatelessSession();
            session.beginTransaction();
        }
        try (Connection connection = SessionSql.connect(session);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        if (SessionWork.of(session).read(UnitOfWork::isComplete)) {
            release();
        }
    }

    @Override
    public void release() {
        try {
            if (session != null) {
                session.getTransaction().commit();
            }
        } finally {
            end();
        }
    }

    private void end() {
        if (session != null) {
            JoiningHost.end(session);
            session = null;
        }
    }
}
