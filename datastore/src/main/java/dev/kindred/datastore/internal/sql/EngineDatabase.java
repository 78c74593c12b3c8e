package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.h2.api.DatabaseEventListener;
import org.h2.api.JavaObjectSerializer;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.schema.Schema;
import org.h2.store.fs.FileUtils;
import org.h2.util.ParserUtil;

/**
 * One H2 database that has the tables and no data. Statements run as a user without an administrator's rights, which is
 * what keeps them from files, Java code and other databases. The database lies in H2's file system in memory, since
 * only a database with a file moves large results to disk.
 */
final class EngineDatabase implements AutoCloseable {
    private static final String OWNER = "OWNER";
    private static final String USER = "KINDRED";
    private static final String SETTINGS =
            ";CASE_INSENSITIVE_IDENTIFIERS=TRUE;IGNORE_CATALOGS=TRUE;TRACE_LEVEL_FILE=0;FILE_LOCK=NO;DB_CLOSE_ON_EXIT=FALSE;QUERY_CACHE_SIZE=128;WRITE_DELAY=0;MAX_COMPACT_TIME=0;MAX_LENGTH_INPLACE_LOB=1000000000";
    /** H2 reserves these words, but other databases take them as names. Each stays reserved unless a mapping uses it. */
    private static final Set<String> MAY_BE_NAMES = Set.of(
            "AUTHORIZATION",
            "DAY",
            "HOUR",
            "KEY",
            "MINUTE",
            "MONTH",
            "OFFSET",
            "QUALIFY",
            "ROWNUM",
            "SECOND",
            "SESSION_USER",
            "SYSTEM_USER",
            "UNKNOWN",
            "USER",
            "VALUE",
            "WINDOW",
            "YEAR");

    /** Reports on MySQL and PostgreSQL name their results so. */
    private static final List<String> COMMON_ALIASES =
            List.of("DAY", "HOUR", "KEY", "MINUTE", "MONTH", "SECOND", "USER", "VALUE", "YEAR");

    private final String directory = "memFS:/kindred-sql-" + UUID.randomUUID();
    private final String password = UUID.randomUUID().toString();
    private final JdbcConnection owner;
    private final Database database;
    private final BitSet nonKeywords = new BitSet();

    EngineDatabase(List<EntityTable> tables, SqlMode mode) throws SQLException {
        owner = new JdbcConnection(
                url() + SETTINGS + mode.urlSettings + ";JAVA_OBJECT_SERIALIZER='" + NoSerializer.class.getName() + "'",
                new Properties(),
                OWNER,
                password.toCharArray(),
                false);
        database = ((SessionLocal) owner.getSession()).getDatabase();
        try (Statement setup = owner.createStatement()) {
            setup.execute("CREATE USER " + USER + " PASSWORD ''");
            for (String schema : Stream.concat(
                            Stream.of(database.getMainSchema().getName()),
                            tables.stream().map(EntityTable::schema))
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .toList()) {
                String quoted = setup.enquoteIdentifier(mode.fold(schema), true);
                setup.execute("CREATE SCHEMA IF NOT EXISTS " + quoted);
                setup.execute("GRANT ALL ON SCHEMA " + quoted + " TO " + USER);
            }
            setup.execute("SET BUILTIN_ALIAS_OVERRIDE TRUE");
            for (String declaration : SqlFunctions.declarations(mode)) {
                setup.execute(declaration);
            }
            if (mode != SqlMode.H2) {
                database.setMode(widened(database.getMode()));
                COMMON_ALIASES.forEach(this::allowAsName);
            }
            database.setCompareMode(new TextOrder(tables));
            database.setEventListener(new ProgressListener());
            tables.forEach(table -> add(table, mode));
        } catch (SQLException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private String url() {
        return "jdbc:h2:" + directory + "/kindred";
    }

    /** Of several tables with one name, the first is kept. */
    private void add(EntityTable table, SqlMode mode) {
        Schema schema =
                table.schema().isEmpty() ? database.getMainSchema() : database.getSchema(mode.fold(table.schema()));
        if (schema.findTableOrView(null, mode.fold(table.name())) == null) {
            schema.add(new EngineTable(schema, table, mode));
        }
        Stream.concat(Stream.of(table.name()), table.columns().stream().map(TableColumn::name))
                .map(name -> name.toUpperCase(Locale.ROOT))
                .filter(MAY_BE_NAMES::contains)
                .forEach(this::allowAsName);
    }

    private void allowAsName(String keyword) {
        nonKeywords.set(ParserUtil.getTokenType(keyword, false, false));
    }

    /** A copy that has every type of column, and lets DISTINCT ON sort by anything. H2's own is shared by the whole JVM, and has no public constructor. */
    private static org.h2.engine.Mode widened(org.h2.engine.Mode shared) {
        try {
            Constructor<org.h2.engine.Mode> constructor =
                    org.h2.engine.Mode.class.getDeclaredConstructor(org.h2.engine.Mode.ModeEnum.class);
            constructor.setAccessible(true);
            org.h2.engine.Mode copy = constructor.newInstance(shared.getEnum());
            for (Field field : org.h2.engine.Mode.class.getFields()) {
                field.set(copy, field.get(shared));
            }
            copy.disallowedTypes = Set.of();
            copy.allowUnrelatedOrderByExpressionsInDistinctQueries = true;
            return copy;
        } catch (ReflectiveOperationException e) {
            throw SqlErrors.otherVersion(e);
        }
    }

    JdbcConnection connect() throws SQLException {
        JdbcConnection connection = new JdbcConnection(url() + ";IFEXISTS=TRUE", new Properties(), USER, "", true);
        ((SessionLocal) connection.getSession()).setNonKeywords(nonKeywords.isEmpty() ? null : nonKeywords);
        return connection;
    }

    /** H2 closes a database in which the heap has run out. */
    boolean isClosed() {
        return owner.getSession().isClosed() || database.isClosing();
    }

    @Override
    public void close() {
        database.shutdownImmediately();
        try {
            owner.close();
        } catch (SQLException closedAlready) {
            // The database held no data.
        }
        FileUtils.deleteRecursive(directory, true);
    }

    private static final class ProgressListener implements DatabaseEventListener {
        @Override
        public void setProgress(int state, String name, long done, long all) {
            Execution execution = state == STATE_STATEMENT_PROGRESS ? Execution.currentOrNull() : null;
            if (execution != null) {
                execution.noteProgress();
            }
        }
    }

    /** Keeps SQL from having bytes read as Java objects. H2 creates it by name. */
    public static final class NoSerializer implements JavaObjectSerializer {
        @Override
        public byte[] serialize(Object value) {
            throw new IllegalArgumentException(
                    "SQL has no type for a " + value.getClass().getName() + ". Pass text, a number, a time or bytes.");
        }

        @Override
        public Object deserialize(byte[] bytes) {
            throw new IllegalArgumentException(
                    "SQL over entities does not make Java objects from bytes. Select the bytes.");
        }
    }
}
