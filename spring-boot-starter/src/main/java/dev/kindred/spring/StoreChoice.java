package dev.kindred.spring;

import dev.kindred.Kindred;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.boot.jpa.autoconfigure.JpaProperties;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.jdbc.support.MetaDataAccessException;
import org.springframework.util.StringUtils;

/** Where the entities go, and with which settings. Without a URL among them, Kindred uses the data source. */
final class StoreChoice {
    private static final String USER = "kindred.user";
    private static final String DEFAULT_URL = "kindred:file:./kindred-data";

    private static final String TABLE = "kindred.table";
    private static final String HSQLDB_IN_MEMORY = "jdbc:hsqldb:mem:";

    private final Map<String, Object> settings;
    private final BeanFactory beans;
    private @Nullable String url;

    StoreChoice(
            KindredProperties kindred,
            JpaProperties jpa,
            ConfigurableListableBeanFactory beans,
            Environment environment)
            throws MetaDataAccessException {
        this.beans = beans;
        UnreadProperties unread = new UnreadProperties(environment);
        unread.refuseMisspeltNames();
        settings = kindred.toSettings();
        settings.computeIfAbsent(Kindred.URL, jpa.getProperties()::get);
        if (hasTestDatabase(beans)) {
            // A test that replaces the database must not reach the application's store or cache either.
            keepInMemory(true);
        } else if (!kindred.useDataSource() || !hasOwnDatabase(beans)) {
            if (kindred.useDataSource() && isDataSource()) {
                unread.refuseDatabases();
            }
            if (isDataSource() && isTest(beans)) {
                keepInMemory(kindred.useDataSource() && beans.getBeanNamesForType(DataSource.class).length > 0);
            } else {
                settings.putIfAbsent(Kindred.URL, DEFAULT_URL);
            }
        } else if (isDataSource() || namesTheDataSource(beans)) {
            settings.remove(Kindred.URL);
        } else {
            // Whichever were chosen, the application might come up empty and write beside its data.
            throw new IllegalStateException(
                    "The application has a data source, and kindred.url names another store. To keep the entities in the data source, remove"
                            + " kindred.url. To keep them at kindred.url, set kindred.use-data-source=false.");
        }
        if (isDataSource()) {
            fitToDatabaseInMemory(isTest(beans));
        }
    }

    private void fitToDatabaseInMemory(boolean test) {
        DataSource source = databaseInMemory().orElse(null);
        if (source != null && urlOf(source).startsWith(HSQLDB_IN_MEMORY)) {
            // It cannot hold Kindred's table.
            keepInMemory(false);
        } else if (source != null && test && !settings.containsKey(TABLE) && hasStore(source)) {
            // An earlier context has used the database, and this one's scripts mean to start afresh.
            settings.put(TABLE, "kindred_" + UUID.randomUUID().toString().replace("-", ""));
        }
    }

    private static boolean hasStore(DataSource h2) {
        return !new org.springframework.jdbc.core.JdbcTemplate(h2)
                .queryForList("SELECT 1 FROM INFORMATION_SCHEMA.TABLES WHERE UPPER(TABLE_NAME) = 'KINDRED'")
                .isEmpty();
    }

    /** The data source, if its data ends with the process. */
    Optional<DataSource> databaseInMemory() {
        return Optional.ofNullable(beans.getBeanProvider(DataSource.class).getIfUnique())
                .filter(source -> urlOf(source).startsWith("jdbc:h2:mem:")
                        || urlOf(source).startsWith(HSQLDB_IN_MEMORY));
    }

    /** Empty for a database that does not answer, which whoever needs it will report. */
    private synchronized String urlOf(DataSource source) {
        if (url == null) {
            // Spring's own helpers would ask the transaction under way for its connection.
            try (java.sql.Connection connection = source.getConnection()) {
                url = String.valueOf(connection.getMetaData().getURL());
            } catch (SQLException e) {
                return "";
            }
        }
        return url;
    }

    private void keepInMemory(boolean inDataSource) {
        settings.compute(Kindred.URL, (name, given) -> inDataSource ? null : "kindred:mem:test-" + UUID.randomUUID());
        settings.put("kindred.cache", "none");
    }

    /** Another user may have another schema. */
    private boolean namesTheDataSource(BeanFactory beans) {
        DataSourceProperties source =
                beans.getBeanProvider(DataSourceProperties.class).getIfUnique();
        return source != null
                && Objects.equals(settings.get(Kindred.URL), source.getUrl())
                && (!settings.containsKey(USER) || Objects.equals(settings.get(USER), source.getUsername()));
    }

    Map<String, Object> settings() {
        return settings;
    }

    boolean isDataSource() {
        return !settings.containsKey(Kindred.URL);
    }

    /** Spring keeps several contexts of a test run open, and one directory serves only one of them. A test may also start the application by itself. */
    private static boolean isTest(ConfigurableListableBeanFactory beans) {
        return StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getClassName().startsWith("org.junit.")
                                        || frame.getClassName().startsWith("org.testng.")))
                || Stream.of(beans.getBeanDefinitionNames())
                        .map(name -> beans.getBeanDefinition(name).getBeanClassName())
                        .anyMatch(type -> type != null && type.startsWith("org.springframework.test.context."));
    }

    private static boolean hasTestDatabase(ConfigurableListableBeanFactory beans) {
        return Stream.of(beans.getBeanNamesForType(DataSource.class))
                .filter(beans::containsBeanDefinition)
                .map(name -> beans.getBeanDefinition(name).getBeanClassName())
                .anyMatch(type -> type != null && type.startsWith("org.springframework.boot.jdbc.test."));
    }

    /** Boot finds the H2 that Kindred brings, and makes up a database in memory if the application names none. */
    private static boolean hasOwnDatabase(ConfigurableListableBeanFactory beans) throws MetaDataAccessException {
        if (beans.getBeanNamesForType(DataSource.class).length == 0) {
            return false;
        }
        DataSource dataSource = beans.getBeanProvider(DataSource.class).getIfUnique();
        DataSourceProperties properties =
                beans.getBeanProvider(DataSourceProperties.class).getIfUnique();
        if (dataSource == null || properties == null || StringUtils.hasText(properties.getUrl())) {
            return true;
        }
        return !JdbcUtils.extractDatabaseMetaData(dataSource, DatabaseMetaData::getURL)
                .endsWith(":mem:" + properties.determineDatabaseName());
    }
}
