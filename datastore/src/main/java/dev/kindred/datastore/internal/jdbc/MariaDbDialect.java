package dev.kindred.datastore.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB, which takes the statements of a trip as one compound statement that it can prepare.
 *
 * <p>Values go as parameters only to a statement that the server prepares, and otherwise in hex. A driver would write
 * them into the text as they are, and the server garbles a compound statement's NUL bytes in its binary log.
 */
final class MariaDbDialect extends MySqlDialect {
    private static final Sql PROBE = Sql.of("BEGIN NOT ATOMIC SELECT 1; SELECT ?; END", new byte[1]);

    private final FrequentStatements frequent = new FrequentStatements();
    private final boolean preparesOnServer;
    private final @Nullable LoneStatements lone;

    MariaDbDialect(Connection connection) throws SQLException {
        super(connection, true);
        Sql executions = Sql.of("SHOW SESSION STATUS LIKE 'Com_stmt_execute'");
        List<Long> before = executions.list(connection, row -> row.getLong(2));
        this.preparesOnServer =
                PROBE.worksOn(connection) && !before.equals(executions.list(connection, row -> row.getLong(2)));
        this.lone = overridesAutoCommit() ? LoneStatements.of(connection) : null;
    }

    @Override
    @Nullable
    LoneStatements loneStatements() {
        return lone;
    }

    static boolean fits(Connection connection) {
        return PROBE.inlined().worksOn(connection);
    }

    @Override
    Map<String, String> driverProperties(String url) {
        Map<String, String> properties = new HashMap<>(super.driverProperties(url));
        // MySQL's driver prepares nothing that has a semicolon, unless lists of statements are switched off.
        properties.put("allowMultiQueries", "false");
        if (!url.toLowerCase(Locale.ROOT).contains("useserverprepstmts")) {
            properties.put("useServerPrepStmts", "true");
        }
        return properties;
    }

    @Override
    Sql join(List<Sql> statements) {
        Sql list = super.join(statements);
        Sql trip = statements.size() > 1 ? list.within(text -> "BEGIN NOT ATOMIC " + text + "; END") : list;
        return preparesOnServer && frequent.note(trip.text()) ? trip : trip.inlined();
    }
}
