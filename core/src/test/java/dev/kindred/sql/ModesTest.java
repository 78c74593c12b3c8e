package dev.kindred.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Query;
import jakarta.persistence.Table;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * SQL as applications on MySQL and PostgreSQL write it, under {@code resources/modes}. A line has statements, separated
 * by {@code ;;}, and after {@code =>} what the last gives. Where a server runs, plain Hibernate must give the same on it.
 */
class ModesTest {
    @Entity(name = "Member")
    @Table(name = "members")
    static class Member {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Column(unique = true)
        String email;

        String name;
        Boolean active;
        Integer flags;
        Double rating;
        LocalDate born;

        @JdbcTypeCode(SqlTypes.JSON)
        String profile;
    }

    @Entity(name = "Purchase")
    @Table(name = "purchases")
    static class Purchase {
        @Id
        Long id;

        @ManyToOne
        Member member;

        String status;
        Integer quantity;

        @Column(precision = 10, scale = 2)
        BigDecimal total;

        LocalDateTime placed;
    }

    private static final List<String> ROWS = List.of(
            "insert into members (email, name, active, flags, rating, born, profile) values ('ann@a.org', 'Ann', true, 5, 4.5, '1990-06-15', '{\"city\": \"Oslo\", \"age\": 33, \"tags\": [\"a\", \"b\"], \"home\": {\"zip\": \"0150\"}}'), ('bob@b.com', 'Bob', false, 2, 3, '2000-12-31', '{\"city\": null}'), ('cy@b.com', null, true, 0, null, null, null)",
            "insert into purchases (id, member_id, status, quantity, total, placed) values (1, 1, 'PAID', 7, 10.50, '2024-01-31 09:05:00'), (2, 1, 'NEW', 2, 3.00, '2024-02-04 23:30:10'), (3, 2, 'PAID', 0, 20.25, '2023-12-31 00:00:00')");

    private static final Map<String, Object> PARAMETERS = Map.of(
            "word",
            "An",
            "n",
            2,
            "share",
            new BigDecimal("2.5"),
            "ids",
            List.of(1L, 3L),
            "email",
            "ann@a.org",
            "day",
            LocalDate.of(2024, 1, 31),
            "time",
            LocalDateTime.of(2024, 2, 1, 0, 0),
            "keys",
            new Long[] {1L, 3L});

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgresql"})
    void kindredGivesTheDatabasesResults(String mode) throws IOException {
        try (EntityManagerFactory factory = Kindred.open(
                "kindred:mem:" + UUID.randomUUID(), Map.of("kindred.sql_mode", mode), Member.class, Purchase.class)) {
            check(factory, mode);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void theExpectedResultsAreTheDatabases(Backend backend) throws IOException {
        try (TestStore store = backend.create();
                EntityManagerFactory factory = new PersistenceConfiguration("tables")
                        .property(
                                PersistenceConfiguration.JDBC_URL, store.url().replace("jdbc:mysql:", "jdbc:mariadb:"))
                        .property(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, "create")
                        .managedClass(Member.class)
                        .managedClass(Purchase.class)
                        .createEntityManagerFactory()) {
            check(factory, backend.name().toLowerCase(Locale.ROOT));
        }
    }

    private static void check(EntityManagerFactory factory, String mode) throws IOException {
        factory.runInTransaction(
                em -> ROWS.forEach(sql -> em.createNativeQuery(sql).executeUpdate()));
        try (InputStream file = ModesTest.class.getResourceAsStream("/modes/" + mode + ".sql")) {
            List<String> lines = new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
            List<String> found = lines.stream()
                    .map(line -> line.split(" => ", 2)[0])
                    .map(sql -> sql + " => " + outcome(factory, sql))
                    .toList();
            assertThat(found).filteredOn(line -> !lines.contains(line)).isEmpty();
        }
    }

    private static String outcome(EntityManagerFactory factory, String statements) {
        try (EntityManager em = factory.createEntityManager()) {
            em.getTransaction().begin();
            try {
                String last = "";
                for (String sql : statements.split(" ;; ", -1)) {
                    Query query = em.createNativeQuery(sql);
                    query.getParameters()
                            .forEach(each -> query.setParameter(each.getName(), PARAMETERS.get(each.getName())));
                    last = sql.matches("(?i)(insert|update|delete|replace|truncate)(?!.* returning ).*")
                            ? String.valueOf(query.executeUpdate())
                            : rendered(query.getResultList());
                }
                return last;
            } catch (PersistenceException e) {
                return e.toString().replace('\n', ' ');
            } finally {
                em.getTransaction().rollback();
            }
        }
    }

    /** Databases differ in the classes of numbers and flags, and in how many decimals they keep. */
    private static String rendered(Object value) {
        if (value instanceof List<?> rows) {
            return rows.stream().map(ModesTest::rendered).collect(Collectors.joining("; "));
        }
        if (value instanceof Object[] row) {
            return Stream.of(row).map(ModesTest::rendered).collect(Collectors.joining(", "));
        }
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        return value instanceof Number number
                ? new BigDecimal(number.toString())
                        .setScale(4, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                : String.valueOf(value).replace("\n", "\\n");
    }
}
