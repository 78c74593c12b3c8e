package dev.kindred.spring;

import dev.kindred.Kindred;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.boot.jdbc.SchemaManagement;
import org.springframework.boot.jdbc.SchemaManagementProvider;
import org.springframework.boot.jpa.autoconfigure.JpaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.core.io.Resource;
import org.springframework.jdbc.support.MetaDataAccessException;
import org.springframework.orm.jpa.JpaVendorAdapter;

/** Makes Kindred the provider behind Boot's own JPA configuration. */
@AutoConfiguration(before = HibernateJpaAutoConfiguration.class)
@EnableConfigurationProperties({KindredProperties.class, JpaProperties.class})
public final class KindredAutoConfiguration {
    @Bean
    StoreChoice kindredStoreChoice(
            KindredProperties kindred,
            JpaProperties jpa,
            ConfigurableListableBeanFactory beans,
            Environment environment)
            throws MetaDataAccessException {
        return new StoreChoice(kindred, jpa, beans, environment);
    }

    @Bean
    @Primary
    JpaVendorAdapter kindredVendorAdapter(StoreChoice store, KindredProperties kindred) {
        Resource seed = kindred.seed();
        return new KindredVendorAdapter(store, seed == null ? null : new Seed(seed));
    }

    @Bean
    OtherProviders kindredOtherProviders(ConfigurableListableBeanFactory beans) {
        return new OtherProviders(beans);
    }

    @Bean
    static org.springframework.beans.factory.config.BeanFactoryPostProcessor kindredTestDatabase(
            org.springframework.core.env.ConfigurableEnvironment environment) {
        return beans -> EmbeddedDatabaseDefault.applyToTestDatabase(environment);
    }

    /** The adapter's settings are only defaults, and a test's store must also win over spring.jpa.properties. */
    @Bean
    HibernatePropertiesCustomizer kindredSettings(StoreChoice store) {
        return properties -> {
            properties.computeIfPresent(Kindred.URL, (name, url) -> "");
            properties.putAll(store.settings());
        };
    }

    @Bean
    @org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty(
            "spring.jpa.defer-datasource-initialization")
    static DeferredScripts kindredDeferredScripts(ConfigurableListableBeanFactory beans, Environment environment) {
        return new DeferredScripts(beans, environment);
    }

    @Bean
    RepositoryIndexes kindredRepositoryIndexes(ConfigurableListableBeanFactory beans) {
        return new RepositoryIndexes(beans);
    }

    /** Beside a data source in memory Boot defaults to create-drop, which would empty a store that lies elsewhere. */
    @Bean
    SchemaManagementProvider kindredSchemaManagement(StoreChoice store) {
        return dataSource -> store.isDataSource() ? SchemaManagement.UNMANAGED : SchemaManagement.MANAGED;
    }
}
