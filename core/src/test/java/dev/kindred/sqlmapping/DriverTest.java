package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** The JDBC driver shows the tables of a mapping as H2 shows those that Hibernate has made. */
class DriverTest {
    @Entity(name = "Team")
    @Table(name = "teams")
    static class Team extends Named {
        @Column(precision = 6, scale = 2)
        BigDecimal budget;

        @ElementCollection
        @OrderColumn
        List<String> mottos = new ArrayList<>();

        @ManyToMany
        Set<Player> fans = new HashSet<>();
    }

    @Entity(name = "Player")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Player extends Named {
        LocalDate born;

        @ManyToOne(optional = false)
        Team team;

        @ManyToOne
        Team dream;
    }

    @Entity(name = "Keeper")
    static class Keeper extends Player {
        int saves;
    }

    private static final List<Class<?>> CLASSES = List.of(Team.class, Player.class, Keeper.class);

    private static void fill(EntityManager em) {
        Team team = persist(em, new Team(), 1, each -> {
            each.budget = new BigDecimal("12.50");
            each.mottos.addAll(List.of("go", "on"));
        });
        team.fans.add(persist(em, new Keeper(), 7, keeper -> {
            keeper.team = team;
            keeper.born = LocalDate.of(2001, 2, 3);
            keeper.saves = 4;
        }));
    }

    private static List<String> rows(ResultSet rows, String... columns) throws SQLException {
        List<String> found = new ArrayList<>();
        try (rows) {
            while (rows.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (String column : columns) {
                    row.add(rows.getString(column));
                }
                found.add(row.toString());
            }
        }
        return found.stream().sorted().toList();
    }

    private static List<Object> browse(Connection connection) throws SQLException {
        DatabaseMetaData store = connection.getMetaData();
        List<Object> seen = new ArrayList<>();
        String[] foreignKey = {"PKTABLE_NAME", "PKCOLUMN_NAME", "FKTABLE_NAME", "FKCOLUMN_NAME", "KEY_SEQ"};
        for (String table : rows(
                store.getTables(connection.getCatalog(), connection.getSchema(), "%", new String[] {"TABLE"}),
                "TABLE_NAME")) {
            List<String> columns = rows(store.getColumns(null, "PUBLIC", table, "%"), "COLUMN_NAME");
            seen.add(rows(
                    store.getColumns(null, "PUBLIC", table, "%"),
                    "TABLE_NAME",
                    "COLUMN_NAME",
                    "ORDINAL_POSITION",
                    "DATA_TYPE",
                    "IS_NULLABLE"));
            seen.add(rows(store.getPrimaryKeys(null, "PUBLIC", table), "TABLE_SCHEM", "COLUMN_NAME"));
            seen.add(rows(store.getImportedKeys(null, "PUBLIC", table), foreignKey));
            seen.add(rows(store.getExportedKeys(null, null, table), foreignKey));
            try (Statement statement = connection.createStatement()) {
                seen.add(rows(statement.executeQuery("select * from " + table), columns.toArray(String[]::new)));
            }
        }
        seen.add(rows(store.getCrossReference(null, null, "TEAMS", null, null, "PLAYER"), foreignKey));
        return seen;
    }

    @Test
    void aBrowserSeesTheSameWithoutTheClasses() throws SQLException {
        try (TestStore store = Backend.FILE.create();
                EntityManagerFactory oracle = Scenario.hibernate(CLASSES);
                EntityManager tables = oracle.createEntityManager()) {
            oracle.runInTransaction(DriverTest::fill);
            try (EntityManagerFactory kindred = Scenario.kindred(store, CLASSES)) {
                kindred.runInTransaction(DriverTest::fill);
            }
            try (Connection connection = DriverManager.getConnection("jdbc:kindred:" + store.url())) {
                assertThat(browse(connection))
                        .hasSize(26)
                        .containsExactlyElementsOf(
                                tables.<Connection, List<Object>>callWithConnection(DriverTest::browse));
            }
            if (store.url().startsWith("kindred:")) {
                try (Connection connection = DriverManager.getConnection(store.url())) {
                    assertThat(browse(connection)).hasSize(26);
                }
            }
        }
    }
}
