package dev.kindred.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.QueryTimeoutException;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaDialect;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.HeuristicCompletionException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class KindredAutoConfigurationTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    HibernateJpaAutoConfiguration.class,
                    KindredAutoConfiguration.class,
                    KindredHealthAutoConfiguration.class))
            .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Note.class.getName()));

    private final ApplicationContextRunner withoutJpa = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(DataSourceAutoConfiguration.class, KindredAutoConfiguration.class));

    @Entity(name = "Note")
    static class Note {
        @Id
        long id = 1;
    }

    private static void assertSurvivesARestart(ApplicationContextRunner runner) {
        runner.run(context ->
                context.getBean(EntityManagerFactory.class).runInTransaction(manager -> manager.persist(new Note())));
        runner.run(context -> {
            Datastore datastore = context.getBean(EntityManagerFactory.class).unwrap(Datastore.class);
            assertThat(datastore.get(Key.of("Note", 1))).isPresent();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"kindred.url", "spring.jpa.properties.kindred.url"})
    void neverEmptiesTheStoreBesideADataSourceInMemory(String property) {
        try (TestStore store = Backend.FILE.create()) {
            assertSurvivesARestart(application.withPropertyValues(property + "=" + store.url()));
        }
    }

    @Test
    void runsOnMongoDb() {
        try (TestStore store = Backend.MONGODB.create()) {
            ApplicationContextRunner runner = application.withPropertyValues("kindred.url=" + store.url());
            assertSurvivesARestart(runner);
            runner.run(context -> assertThat(
                            context.getBean(HealthIndicator.class).health().getStatus())
                    .isEqualTo(Status.UP));
            assertThat(store.dataRows()).isNotEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void runsOnTheApplicationsDataSource(Backend backend) {
        try (TestStore store = backend.create()) {
            ApplicationContextRunner runner = application.withPropertyValues("spring.datasource.url=" + store.url());
            assertSurvivesARestart(runner);
            runner.run(context -> {
                assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                        .isEqualTo(Status.UP);
                context.getBean(HikariDataSource.class).close();
                assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                        .isEqualTo(Status.DOWN);
            });
        }
    }

    @Test
    void aLostReplyIsNotTakenForARollbackAndAFrozenServerIsNotWaitedFor() throws IOException {
        try (TestStore store = Backend.MYSQL.create().direct();
                Relay relay = new Relay(store.url())) {
            application
                    .withPropertyValues("spring.datasource.url=" + relay.url())
                    .run(context -> {
                        EntityManager manager = SharedEntityManagerCreator.createSharedEntityManager(
                                context.getBean(EntityManagerFactory.class));
                        TransactionTemplate template =
                                new TransactionTemplate(context.getBean(JpaTransactionManager.class));
                        assertOutcomeIsUnknown(template, manager, relay);
                        assertThat(manager.find(Note.class, 1L)).isNotNull();

                        JpaTransactionManager plain =
                                new JpaTransactionManager(context.getBean(EntityManagerFactory.class));
                        plain.setJpaDialect(new HibernateJpaDialect());
                        plain.setDataSource(null);
                        template.executeWithoutResult(status -> manager.remove(manager.find(Note.class, 1L)));
                        assertOutcomeIsUnknown(new TransactionTemplate(plain), manager, relay);

                        template.setTimeout(6);
                        relay.freeze(true);
                        assertThatThrownBy(() -> template.execute(status -> manager.find(Note.class, 1L)))
                                .isInstanceOf(QueryTimeoutException.class);
                        relay.freeze(false);
                    });
        }
    }

    private static void assertOutcomeIsUnknown(TransactionTemplate template, EntityManager manager, Relay relay) {
        List<Integer> told = new ArrayList<>();
        assertThatThrownBy(() -> template.executeWithoutResult(status -> {
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCompletion(int outcome) {
                            told.add(outcome);
                        }
                    });
                    manager.persist(new Note());
                    manager.flush();
                    relay.cutAt("COMMIT", Relay.Cut.REPLY);
                }))
                .isInstanceOf(HeuristicCompletionException.class);
        assertThat(told).containsExactly(TransactionSynchronization.STATUS_UNKNOWN);
    }

    @Test
    void healthAndMetricsShowTheJournal() {
        try (TestStore store = Backend.H2.create()) {
            application
                    .withConfiguration(AutoConfigurations.of(KindredMetricsAutoConfiguration.class))
                    .withPropertyValues(
                            "spring.datasource.url=" + store.url(),
                            "kindred.journal=true",
                            "kindred.background-writes=false")
                    .run(context -> {
                        MeterRegistry registry = new SimpleMeterRegistry();
                        context.getBean(MeterBinder.class).bindTo(registry);
                        EntityManagerFactory factory = context.getBean(EntityManagerFactory.class);
                        factory.runInTransaction(manager -> manager.persist(new Note()));
                        for (int i = 0; i < 3; i++) {
                            factory.runInTransaction(manager -> manager.find(Note.class, 2L));
                        }

                        assertThat(registry.get("kindred.cache.hits")
                                        .functionCounter()
                                        .count())
                                .isPositive();
                        assertThat(registry.get("kindred.cache.misses")
                                        .functionCounter()
                                        .count())
                                .isPositive();
                        assertThat(registry.get("kindred.cache.hit.rate")
                                        .gauge()
                                        .value())
                                .isStrictlyBetween(0.0, 1.0);
                        assertThat(registry.get("kindred.cache.size").gauge().value())
                                .isPositive();
                        assertThat(registry.get("kindred.journal.lag")
                                        .timeGauge()
                                        .value())
                                .isPositive();
                        assertThat(registry.get("kindred.journal.unapplied")
                                        .gauge()
                                        .value())
                                .isPositive();
                        assertThat(context.getBean(HealthIndicator.class)
                                        .health()
                                        .getDetails())
                                .containsEntry("journal", true)
                                .containsKeys("hitRate", "lagMillis", "unappliedBytes");
                    });
        }
    }

    private static void assertUrl(ApplicationContextRunner runner, String url) {
        assertThat(outsideATest(() -> urlOf(runner))).isEqualTo(url);
    }

    private static Object urlOf(ApplicationContextRunner runner) {
        Object[] url = new Object[1];
        runner.run(context ->
                url[0] = context.getBean(StoreChoice.class).settings().get("kindred.url"));
        return url[0];
    }

    /** The starter knows a test by the thread's stack. */
    private static <T> T outsideATest(Supplier<T> start) {
        return CompletableFuture.supplyAsync(start, work -> new Thread(work).start())
                .join();
    }

    @Test
    void aTestThatStartsTheApplicationItselfGetsAStoreInMemory() {
        assertThat(urlOf(withoutJpa)).as("the made-up data source").isNull();
    }

    @Test
    void choosesTheEmbeddedStoreOnlyWhenTheApplicationNamesNone() {
        assertUrl(withoutJpa, "kindred:file:./kindred-data");
        assertUrl(
                withoutJpa.withPropertyValues("spring.datasource.generate-unique-name=false", "kindred.url="),
                "kindred:file:./kindred-data");
        assertUrl(withoutJpa.withPropertyValues("spring.datasource.url=jdbc:h2:mem:own"), null);
        assertUrl(withoutJpa.withPropertyValues("spring.datasource.hikari.jdbc-url=jdbc:h2:mem:own"), null);
        assertUrl(withoutJpa.withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:own")), null);
        assertUrl(withoutJpa.withPropertyValues("kindred.url=kindred:mem:a"), "kindred:mem:a");
    }

    private static void assertRefused(ApplicationContextRunner runner, String message) {
        runner.run(context -> assertThat(context).getFailure().hasStackTraceContaining(message));
    }

    @Test
    void neverPicksOneOfTwoStoresByItself() {
        ApplicationContextRunner own =
                withoutJpa.withPropertyValues("spring.datasource.url=jdbc:h2:mem:own", "spring.datasource.username=sa");
        ApplicationContextRunner both = own.withPropertyValues("kindred.url=kindred:mem:a");
        String choice = "set kindred.use-data-source=false";
        assertRefused(both, choice);
        assertRefused(own.withPropertyValues("spring.jpa.properties.kindred.url=kindred:mem:a"), choice);
        assertRefused(own.withPropertyValues("kindred.url=jdbc:h2:mem:own", "kindred.user=other"), choice);
        assertRefused(
                withoutJpa
                        .withPropertyValues("kindred.url=kindred:mem:a")
                        .withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:own")),
                choice);

        assertUrl(own.withPropertyValues("kindred.url=jdbc:h2:mem:own"), null);
        assertUrl(both.withPropertyValues("kindred.use-data-source=false"), "kindred:mem:a");
        assertUrl(own.withPropertyValues("kindred.use-data-source=false"), "kindred:file:./kindred-data");
    }

    @Test
    void refusesWhatWasMeantToNameAStore() {
        assertRefused(withoutJpa.withPropertyValues("kindred.uri=kindred:mem:a"), "The nearest is kindred.url.");
        assertRefused(withoutJpa.withPropertyValues("spring.kindred.url=kindred:mem:a"), "The nearest is kindred.url.");
        assertRefused(withoutJpa.withSystemProperties("kindred.ulr=kindred:mem:a"), "The nearest is kindred.url.");
        assertRefused(withoutJpa.withPropertyValues("kindred.seeds=a.jsonl"), "The nearest is kindred.seed.");
        assertRefused(
                application.withPropertyValues("spring.jpa.properties.kindred.tabel=a"),
                "The nearest is kindred.table.");
        for (String property : List.of(
                "spring.datasource.jdbc-url=${database:jdbc:h2:mem:own}",
                "spring.jpa.properties.kindred.uri=kindred:mem:a",
                "spring.jpa.properties.jakarta.persistence.jdbc.url=jdbc:h2:mem:own",
                "spring.jpa.properties.hibernate.connection.provider_class=com.example.Connections")) {
            assertRefused(withoutJpa.withPropertyValues(property), "Set spring.datasource.url or kindred.url");
        }
        assertUrl(withoutJpa.withSystemProperties("kindred.home=/opt/kindred"), "kindred:file:./kindred-data");
        assertThat(Path.of("kindred-data")).doesNotExist();
    }

    @Test
    void seedsAnEmptyStoreOnly(@TempDir Path directory) throws IOException {
        Path seed = directory.resolve("seed.jsonl");
        ApplicationContextRunner seeded = application.withPropertyValues(
                "kindred.url=kindred:file:" + directory.resolve("data"), "kindred.seed=file:" + seed);
        assertRefused(seeded, "seed.jsonl], which does not exist");
        Files.writeString(seed, "{\"key\": [\"Note\", 1]}\n{\"key\": [\"Note\", 2}");
        assertRefused(seeded, "seed.jsonl] cannot be loaded. Line 2");
        Files.writeString(seed, "{\"key\": [\"Note\", 1]}\n{\"key\": [\"Note\", 2]}");
        seeded.run(context -> context.getBean(EntityManagerFactory.class)
                .runInTransaction(manager -> manager.remove(manager.find(Note.class, 1L))));
        seeded.run(context -> context.getBean(EntityManagerFactory.class)
                .runInTransaction(manager -> assertThat(manager.createQuery("select id from Note", Long.class)
                                .getResultList())
                        .containsExactly(2L)));
    }

    @Test
    void passesOnEverySetting() {
        withoutJpa
                .withPropertyValues(
                        "kindred.user=u",
                        "kindred.password=p",
                        "kindred.table=t",
                        "kindred.connections=3",
                        "kindred.sync=false",
                        "kindred.strict=true",
                        "kindred.require-indexes=false",
                        "kindred.indexes=i.xml",
                        "kindred.scatteredIds=true",
                        "kindred.attempts=4",
                        "kindred.max_rows_in_memory=5")
                .run(context -> assertThat(
                                Settings.from(context.getBean(StoreChoice.class).settings()))
                        .extracting(
                                Settings::user,
                                Settings::password,
                                Settings::table,
                                Settings::connections,
                                Settings::sync,
                                Settings::strict,
                                Settings::requireIndexes,
                                Settings::indexFile,
                                Settings::scatteredIds,
                                Settings::attempts,
                                Settings::maxRowsInMemory)
                        .containsExactly("u", "p", "t", 3, false, true, false, Path.of("i.xml"), true, 4, 5));
    }

    @Test
    void leavesOutNoSetting() {
        String[] all = settingNames().map(name -> name + "=1").toArray(String[]::new);
        withoutJpa
                .withPropertyValues(all)
                .run(context -> assertThat(
                                context.getBean(StoreChoice.class).settings().keySet())
                        .containsAll(settingNames().toList()));
    }

    @Test
    void describesItsPropertiesToIdes() {
        assertThat(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .content()
                .contains("Rows at which a sort")
                .contains(settingNames()
                        .map(name -> '"' + name.replace('_', '-') + '"')
                        .toList());
    }

    /** A setting that {@link KindredProperties} lacks would be ignored. */
    private static Stream<String> settingNames() {
        return Stream.of(Settings.class.getDeclaredFields())
                .filter(field -> field.getType() == String.class && Modifier.isStatic(field.getModifiers()))
                .map(field -> String.valueOf(ReflectionTestUtils.getField(Settings.class, field.getName())))
                .filter(name -> name.startsWith("kindred."));
    }
}
