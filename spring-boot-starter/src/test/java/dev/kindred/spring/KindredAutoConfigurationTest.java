package dev.kindred.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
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
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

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

    private static void assertUrl(ApplicationContextRunner runner, String url) {
        runner.run(context -> assertThat(
                        context.getBean(StoreChoice.class).settings().get("kindred.url"))
                .isEqualTo(url));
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
        assertUrl(
                withoutJpa.withPropertyValues("spring.datasource.url=jdbc:h2:mem:own", "kindred.url=kindred:mem:a"),
                "kindred:mem:a");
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
    void describesItsPropertiesToIdes() {
        assertThat(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .content()
                .contains("kindred.max-rows-in-memory", "Most rows that one sort");
    }
}
