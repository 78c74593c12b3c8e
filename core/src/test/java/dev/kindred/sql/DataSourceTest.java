package dev.kindred.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.datastore.internal.sql.SqlHost;
import dev.kindred.datastore.internal.sql.SqlMode;
import dev.kindred.datastore.internal.table.TableNotes;
import dev.kindred.testing.TableContents;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Kindred#sql}: its transactions, and what its statements cannot do. */
class DataSourceTest {
    private final EntityManagerFactory factory = Shop.open(Map.of());
    private final DataSource source = Kindred.sql(factory);

    @AfterEach
    void close() {
        factory.close();
    }

    private List<String> run(String sql) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? TableContents.rows(statement.getResultSet()) : List.of();
        }
    }

    private List<String> stored() {
        return factory.callInTransaction(em -> em.createQuery("select name from Customer order by name", String.class)
                .getResultList());
    }

    @Test
    void aStatementJoinsTheThreadsTransaction() throws SQLException {
        try (EntityManager em = factory.createEntityManager()) {
            em.getTransaction().begin();
            run("insert into customers (name) values ('ann')");
            assertThat(em.createQuery("select name from Customer", String.class).getResultList())
                    .containsExactly("ann");
            assertThat(stored()).isEmpty();
            assertThat(run("select name from customers")).containsExactly("ann");
            em.getTransaction().rollback();
        }
        assertThat(stored()).isEmpty();
        run("insert into customers (name) values ('bob')");
        assertThat(stored()).containsExactly("bob");
    }

    @Test
    void aConnectionCanHaveATransactionOfItsOwn() throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "insert into customers (name) values (?)", Statement.RETURN_GENERATED_KEYS)) {
            connection.setAutoCommit(false);
            insert.setString(1, "gone");
            insert.executeUpdate();
            connection.rollback();
            for (String name : List.of("ann", "bob")) {
                insert.setString(1, name);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1);
            assertThat(TableContents.rows(insert.getGeneratedKeys())).containsExactly("2", "3");
            assertThatThrownBy(insert::executeUpdate)
                    .isInstanceOfSatisfying(
                            SQLIntegrityConstraintViolationException.class,
                            e -> assertThat(e.getSQLState()).isEqualTo("23505"));
            assertThat(stored()).isEmpty();
            connection.commit();
        }
        assertThat(stored()).containsExactly("ann", "bob");
    }

    @Test
    void aStatementThatFailsHalfwayLeavesNothing() throws SQLException {
        run("insert into customers (name) values ('ann')");
        assertThatThrownBy(() -> run("insert into customers (name) values ('bob'), ('ann')"))
                .isInstanceOf(SQLIntegrityConstraintViolationException.class);
        assertThat(stored()).containsExactly("ann");
        run("truncate table customers");
        assertThat(stored()).isEmpty();
    }

    @Test
    void sqlReachesNoFilesNoJavaAndNoSchema(@TempDir Path directory) throws Exception {
        String secret =
                Files.writeString(directory.resolve("secret.csv"), "a\n1\n").toString();
        String out = directory.resolve("out").toString();
        for (String sql : List.of(
                "select file_read('" + secret + "')",
                "select * from csvread('" + secret + "')",
                "call file_write(X'00', '" + out + "')",
                "call csvwrite('" + out + "', 'select 1')",
                "script to '" + out + "'",
                "runscript from '" + secret + "'",
                "backup to '" + out + "'",
                "select * from link_schema('x', '', 'jdbc:h2:mem:other', '', '', 'PUBLIC')",
                "create linked table t('', 'jdbc:h2:mem:other', '', '', 'u')",
                "create alias now2 for 'java.lang.System.nanoTime'",
                "execute immediate 'drop table customers'",
                "drop table customers",
                "alter table customers add x int",
                "create index i on customers(credit)",
                "create local temporary table t(x int)",
                "set mode oracle",
                "shutdown",
                "commit",
                "select abort_session(1)")) {
            assertThatThrownBy(() -> run(sql), sql)
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("cannot reach files");
        }
        assertThatThrownBy(() -> run("select 1; drop table customers")).hasMessageContaining("several statements");
        assertThatThrownBy(() -> run("select cast(X'aced000570' as java_object)"))
                .hasMessageContaining("does not make Java objects");
        assertThat(directory.resolve("out")).doesNotExist();
        assertThat(run("select count(*) from customers")).containsExactly("0");
    }

    @Test
    void aReadOnlyConnectionRefusesAChangeInsideAQuery() throws SQLException {
        run("insert into customers (name) values ('ann')");
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setReadOnly(true);
            for (String sql : List.of(
                    "explain analyze delete from customers", "select * from old table (delete from customers)")) {
                assertThatThrownBy(() -> statement.execute(sql)).hasMessageContaining("only reads");
            }
        }
        assertThat(stored()).containsExactly("ann");
    }

    @Test
    void inMySqlsModeABackslashEscapesAndQuotedTextIsNeverRespelt() throws SQLException {
        try (EntityManagerFactory mysql = Shop.open(Map.of("kindred.sql_mode", "mysql"));
                Connection connection = Kindred.sql(mysql).getConnection();
                Statement statement = connection.createStatement()) {
            assertThat(TableContents.rows(statement.executeQuery("select 'a\\\\', '\\' or 1 / 2 -- \\n'")))
                    .singleElement()
                    .asString()
                    .contains("a\\", "' or 1 / 2 -- \n");
            assertThat(TableContents.rows(statement.executeQuery("/* h2 */ select concat(7 / 2, '\\', null)")))
                    .containsExactly("3\\");
            assertThatThrownBy(() -> statement.execute("select 'open\\'")).hasMessageContaining("a closing '");
            assertThatThrownBy(() -> statement.execute("select last_insert_id()"))
                    .hasMessageContaining("generated keys");
            assertThatThrownBy(() -> statement.execute(
                            "update Coupon c join customers o on o.name = c.customer_name set o.credit = 1"))
                    .hasMessageContaining("only its first table");
        }
    }

    @Test
    void aVariableDoesNotOutliveItsConnection() throws SQLException {
        assertThat(run("select set(@secret, 7)")).containsExactly("7");
        assertThat(run("select @secret")).containsExactly("null");
    }

    @Test
    void aTimeoutEndsAStatementThatReadsNoTable() throws SQLException {
        String endless =
                "select count(*) from system_range(1, 1000000) a, system_range(1, 1000000) b where a.x + b.x < 0";
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.executeQuery(endless)).isInstanceOf(SQLTimeoutException.class);
        }
        assertThat(run("select 1")).containsExactly("1");
    }

    @Test
    void theCatalogHasTheTablesForTools() throws SQLException {
        run("insert into customers (name) values ('ann')");
        run("insert into Coupon (code, customer_name) values ('free', 'ann')");
        run("insert into Item (dtype, id) values ('Item', 4)");
        Datastore datastore = factory.unwrap(Datastore.class);
        try (SqlEngine engine = SqlEngine.open(TableNotes.read(datastore.kinds()), SqlMode.H2);
                Connection tool = engine.connect(SqlHost.reading(datastore, ""));
                Connection own = source.getConnection();
                Statement statement = tool.createStatement()) {
            assertThat(TableContents.of(tool, name -> true)).hasSize(5).isEqualTo(TableContents.of(own, name -> true));
            assertThatThrownBy(() -> statement.execute("delete from Coupon")).hasMessageContaining("only reads");
            assertThatThrownBy(() -> statement.execute("select * from old table (delete from Coupon)"))
                    .hasMessageContaining("only reads");
        }
    }
}
