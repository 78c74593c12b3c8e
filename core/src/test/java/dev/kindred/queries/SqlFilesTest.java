package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.TableContents;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the SQL under {@code resources/queries}, and generated SQL, on Kindred and on Hibernate with H2. */
@ParameterizedClass
@EnumSource(Backend.class)
class SqlFilesTest {
    private static final int GENERATED = Integer.getInteger("queries", 300);
    private static Providers providers;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void open(Backend backend) {
        providers = null;
        providers = new Providers(backend, Map.of("kindred.sync", false, "kindred.sql_mode", "h2"));
    }

    @AfterParameterizedClassInvocation
    static void close() {
        if (providers != null) {
            providers.close();
        }
    }

    private static List<?> results(String sql, EntityManager em) {
        return Providers.bind(em.createNativeQuery(sql), sql, em).getResultList();
    }

    private static void selectAgrees(String sql) {
        providers.agree(
                sql,
                em -> new Rendering(em.getEntityManagerFactory(), 0).all(results(sql, em), Providers.isOrdered(sql)));
    }

    /** Only the tables that the statements name, unless it is all of them. */
    private static Map<String, List<String>> tables(EntityManager em, String statements) {
        Predicate<String> named = name ->
                statements.isEmpty() || statements.toUpperCase(Locale.ROOT).contains(name);
        if (!em.getEntityManagerFactory().equals(providers.kindred)) {
            return em.callWithConnection((Connection connection) -> TableContents.of(connection, named));
        }
        try (Connection connection = Kindred.sql(providers.kindred).getConnection()) {
            return TableContents.of(connection, named);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void changesAgree(String statements) {
        providers.agree(
                statements,
                em -> List.of(
                        Stream.of(statements.split(" ; ", -1))
                                .map(sql -> em.createNativeQuery(sql).executeUpdate())
                                .toList(),
                        tables(em, statements)));
    }

    @Test
    void everyTableHasHibernatesColumnsAndRows() {
        providers.agree("all tables", em -> tables(em, ""));
    }

    @TestFactory
    Stream<DynamicTest> selectsGiveHibernatesResults() throws IOException {
        return QueryFilesTest.each("selects.sql", (sql, unused) -> selectAgrees(sql));
    }

    @TestFactory
    Stream<DynamicTest> changesLeaveHibernatesRows() throws IOException {
        return QueryFilesTest.each("changes.sql", (sql, unused) -> changesAgree(sql));
    }

    @TestFactory
    Stream<DynamicTest> whatFailsOnHibernateFailsAlike() throws IOException {
        return QueryFilesTest.each(
                "failures.sql",
                (sql, unused) -> providers.agree(sql, em -> {
                    jakarta.persistence.Query query = em.createNativeQuery(sql);
                    return List.of(
                            org.assertj.core.api.Assertions.catchException(
                                            sql.startsWith("select") ? query::getResultList : query::executeUpdate)
                                    .getClass(),
                            em.getTransaction().getRollbackOnly());
                }));
    }

    @TestFactory
    Stream<DynamicTest> conditionsAndOrdersReachKeysAndIndexes() throws IOException {
        Datastore datastore = providers.kindred.unwrap(Datastore.class);
        return QueryFilesTest.each("plans.sql", (sql, most) -> {
            selectAgrees(sql);
            long before = datastore.statistics().entitiesRead();
            Providers.observe(providers.kindred, em -> results(sql, em));
            assertThat(datastore.statistics().entitiesRead() - before)
                    .as(sql)
                    .isLessThanOrEqualTo(Long.parseLong(most));
        });
    }

    @TestFactory
    Stream<DynamicTest> generatedStatementsGiveHibernatesResults() {
        SqlGenerator generator = new SqlGenerator(Long.getLong("seed", 1));
        int count = backend == Backend.MEMORY ? GENERATED : GENERATED / 10;
        return Stream.concat(
                Stream.generate(generator::select)
                        .limit(count)
                        .map(sql -> QueryFilesTest.test(sql, () -> selectAgrees(sql))),
                Stream.generate(generator::change)
                        .limit(count / 6)
                        .map(sql -> QueryFilesTest.test(sql, () -> changesAgree(sql))));
    }

    @Test
    void entitiesComeFromTheirRows() {
        Map<String, Class<?>> queries = Map.of(
                "select * from Post where views > 4",
                Press.Post.class,
                "select * from Author",
                Press.Author.class,
                "select * from Remark where post_id = 3",
                Press.Remark.class,
                "select * from Animal",
                Press.Animal.class,
                "select * from Seat",
                Press.Seat.class,
                "select * from Shift",
                Fleet.Shift.class);
        queries.forEach((sql, type) -> providers.agree(
                sql + " as entities",
                0,
                false,
                em -> em.createNativeQuery(sql, type).getResultList()));
    }
}
