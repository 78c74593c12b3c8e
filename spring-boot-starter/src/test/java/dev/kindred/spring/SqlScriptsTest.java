package dev.kindred.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.orm.jpa.JpaVendorAdapter;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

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

    private static LocalContainerEntityManagerFactoryBean ownFactory(DataSource source, JpaVendorAdapter adapter) {
        var factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(source);
        factory.setManagedTypes(PersistenceManagedTypes.of(Town.class.getName()));
        factory.setJpaVendorAdapter(adapter);
        factory.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create"));
        return factory;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFactoryOfTheApplicationsOwnIsKindredsWithItsAdapter(boolean own) {
        List<String> log = new ArrayList<>();
        java.util.logging.Logger logger = java.util.logging.Logger.getLogger(OtherProviders.class.getName());
        logger.setFilter(record -> !log.add(record.getMessage()));
        addsATownAfter(
                application(
                                "spring.jpa.defer-datasource-initialization=true",
                                "spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID())
                        .withConfiguration(AutoConfigurations.of(
                                KindredHealthAutoConfiguration.class, KindredMetricsAutoConfiguration.class))
                        .withInitializer((org.springframework.context.ConfigurableApplicationContext context) ->
                                ((org.springframework.context.support.GenericApplicationContext) context)
                                        .registerBean(
                                                "entityManagerFactory",
                                                LocalContainerEntityManagerFactoryBean.class,
                                                () -> ownFactory(
                                                        context.getBean(DataSource.class),
                                                        own
                                                                ? new HibernateJpaVendorAdapter()
                                                                : context.getBean(JpaVendorAdapter.class)))),
                "Oslo",
                "Lima");
        logger.setFilter(null);
        assertThat(log)
                .filteredOn(line -> line.startsWith("Kindred is not in use"))
                .hasSize(own ? 1 : 0);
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
