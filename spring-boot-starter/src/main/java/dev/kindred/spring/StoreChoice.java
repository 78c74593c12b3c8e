package dev.kindred.spring;

import dev.kindred.Kindred;
import java.sql.DatabaseMetaData;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.boot.jpa.autoconfigure.JpaProperties;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.jdbc.support.MetaDataAccessException;
import org.springframework.util.StringUtils;

/** Where the entities go, and with which settings. Without a URL among them, Kindred uses the data source. */
final class StoreChoice {
    private static final String DEFAULT_URL = "kindred:file:./kindred-data";

    private final Map<String, Object> settings;

    StoreChoice(KindredProperties kindred, JpaProperties jpa, ConfigurableListableBeanFactory beans)
            throws MetaDataAccessException {
        settings = kindred.toSettings();
        settings.computeIfAbsent(Kindred.URL, jpa.getProperties()::get);
        if (hasTestDatabase(beans)) {
            // A test that replaces the database must not reach the application's store either.
            settings.put(Kindred.URL, "kindred:mem:test-" + UUID.randomUUID());
        } else if (isDataSource() && !hasOwnDatabase(beans)) {
            settings.put(Kindred.URL, DEFAULT_URL);
        }
    }

    Map<String, Object> settings() {
        return settings;
    }

    boolean isDataSource() {
        return !settings.containsKey(Kindred.URL);
    }

    private static boolean hasTestDatabase(ConfigurableListableBeanFactory beans) {
        return Stream.of(beans.getBeanNamesForType(DataSource.class))
                .filter(beans::containsBeanDefinition)
                .map(name -> beans.getBeanDefinition(name).getBeanClassName())
                .anyMatch(type -> type != null && type.startsWith("org.springframework.boot.jdbc.test."));
    }

    /** Boot finds the H2 that Kindred brings, and makes up a database in memory if the application names none. */
    private static boolean hasOwnDatabase(BeanFactory beans) throws MetaDataAccessException {
        DataSource dataSource = beans.getBeanProvider(DataSource.class).getIfUnique();
        DataSourceProperties properties =
                beans.getBeanProvider(DataSourceProperties.class).getIfUnique();
        if (dataSource == null || properties == null || StringUtils.hasText(properties.getUrl())) {
            return true;
        }
        String url = JdbcUtils.extractDatabaseMetaData(dataSource, DatabaseMetaData::getURL);
        return !url.endsWith(":mem:" + properties.determineDatabaseName());
    }
}
