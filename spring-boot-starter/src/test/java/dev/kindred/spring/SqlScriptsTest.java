package dev.kindred.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** schema.sql and data.sql on a database in memory. */
class SqlScriptsTest {
    @Entity(name = "Town")
    static class Town {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        String name = "Pune";
    }

    private static ApplicationContextRunner application(String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class,
                        DataSourceInitializationAutoConfiguration.class,
                        HibernateJpaAutoConfiguration.class,
                        KindredAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Town.class.getName()))
                .withPropertyValues("spring.sql.init.data-locations=classpath:scripts/data.sql")
                .withPropertyValues(properties);
    }

    private static void addsATownAfter(ApplicationContextRunner application, String... towns) {
        application.run(context -> context.getBean(EntityManagerFactory.class).runInTransaction(manager -> {
            assertThat((List<?>) manager.createNativeQuery("select name from town order by id")
                            .getResultList())
                    .isEqualTo(List.of(towns));
            Town town = new Town();
            manager.persist(town);
            assertThat(town.id).isGreaterThan(towns.length);
        }));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring.sql.init.schema-locations=classpath:scripts/schema.sql",
                "spring.jpa.defer-datasource-initialization=true"
            })
    void theirRowsBecomeEntitiesOnce(String tables) {
        addsATownAfter(application(tables, "spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID()), "Oslo", "Lima");
        addsATownAfter(
                application(tables, "spring.datasource.url=jdbc:hsqldb:mem:" + UUID.randomUUID()), "Oslo", "Lima");
        try (TestStore store = Backend.FILE.create()) {
            ApplicationContextRunner lasting = application(tables, "kindred.url=" + store.url());
            addsATownAfter(lasting, "Oslo", "Lima");
            addsATownAfter(lasting, "Oslo", "Lima", "Pune");
        }
    }

    @Test
    void aDeferredScriptAddsToWhatALoadScriptHasSaved() {
        addsATownAfter(
                application(
                        "spring.jpa.defer-datasource-initialization=true",
                        "spring.jpa.properties.hibernate.hbm2ddl.import_files=scripts/data.sql",
                        "spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID()),
                "Oslo",
                "Lima",
                "Oslo",
                "Lima");
    }
}
