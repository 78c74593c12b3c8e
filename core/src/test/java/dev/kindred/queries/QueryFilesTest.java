package dev.kindred.queries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Queries;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the queries under {@code resources/queries}, and generated ones, on Kindred and on Hibernate with H2. */
@ParameterizedClass
@EnumSource(Backend.class)
class QueryFilesTest {
    private static final int GENERATED = Integer.getInteger("queries", 400);
    private static Providers providers;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void open(Backend backend) {
        providers = null;
        providers = new Providers(backend);
    }

    @AfterParameterizedClassInvocation
    static void close() {
        if (providers != null) {
            providers.close();
        }
    }

    /** Each line is a query, and perhaps something more after {@code =>}. */
    static Stream<DynamicTest> each(String file, BiConsumer<String, String> check) throws IOException {
        try (InputStream in =
                QueryFilesTest.class.getResourceAsStream("/queries/" + file + (file.contains(".") ? "" : ".hql"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" => ", 2))
                    .map(parts -> test(parts[0], () -> check.accept(parts[0], parts.length > 1 ? parts[1] : "")));
        }
    }

    static DynamicTest test(String hql, Runnable check) {
        return DynamicTest.dynamicTest(hql, () -> {
            try {
                check.run();
            } catch (RuntimeException e) {
                throw new AssertionError(hql + " fails: " + e, e);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> selectsGiveHibernatesResults() throws IOException {
        List<Stream<DynamicTest>> files = new ArrayList<>();
        for (String file : List.of(
                "filters",
                "functions",
                "joins",
                "subqueries",
                "groups",
                "types",
                "fetches",
                "mappings",
                "translated")) {
            files.add(each(file, (hql, unused) -> providers.agree(hql)));
        }
        return files.stream().flatMap(Function.identity());
    }

    @TestFactory
    Stream<DynamicTest> bulkStatementsLeaveWhatHibernatesDo() throws IOException {
        return each(
                "bulk",
                (statement, check) -> providers.agree(
                        statement,
                        em -> List.of(
                                Providers.bound(statement, em).executeUpdate(),
                                new Rendering(em.getEntityManagerFactory(), 0)
                                        .all(Providers.bound(check, em).getResultList(), false))));
    }

    @TestFactory
    Stream<DynamicTest> whatFailsOnHibernateFails() throws IOException {
        return each("failures", (hql, unused) -> providers.bothFail(hql));
    }

    @TestFactory
    Stream<DynamicTest> whatIsNotSupportedFailsAtCreationByName() throws IOException {
        return each("unsupported", (hql, construct) -> {
            try (EntityManager em = providers.kindred.createEntityManager()) {
                assertThatThrownBy(() -> em.createQuery(hql), hql)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("Kindred does not support")
                        .hasMessageContaining(construct);
            }
        });
    }

    /** After the arrow come the most index entries and entities that may be read, and the steps in their order. */
    @TestFactory
    Stream<DynamicTest> plansReadLittle() throws IOException {
        return each("plans", (hql, expected) -> {
            providers.agree(hql);
            Explanation explained =
                    Providers.observe(providers.kindred, em -> Queries.explain(Providers.bound(hql, em)));
            List<String> parts = List.of(expected.split("; "));
            assertThat(explained.plan().lines().map(line -> line.replaceFirst(":.*", "")))
                    .as("%s: %s", hql, explained)
                    .containsExactlyElementsOf(parts.subList(2, parts.size()));
            assertThat(explained.indexEntriesRead())
                    .as("%s: %s", hql, explained)
                    .isLessThanOrEqualTo(Long.parseLong(parts.get(0)));
            assertThat(explained.entitiesRead())
                    .as("%s: %s", hql, explained)
                    .isLessThanOrEqualTo(Long.parseLong(parts.get(1)));
        });
    }

    @TestFactory
    Stream<DynamicTest> generatedQueriesGiveHibernatesResults() {
        QueryGenerator generator = new QueryGenerator(Long.getLong("seed", 1));
        return Stream.generate(generator::next)
                .limit(backend == Backend.MEMORY ? GENERATED : GENERATED / 8)
                .map(hql -> test(hql, () -> providers.agree(hql)));
    }
}
