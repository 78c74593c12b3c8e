package dev.kindred.spring;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Boot makes up a database from the first driver that it finds, which is the H2 that Kindred brings. An application that has
 * brought HSQLDB has scripts in that dialect, so it keeps HSQLDB, unless its own settings speak of H2.
 */
final class EmbeddedDatabaseDefault implements EnvironmentPostProcessor {
    private static final String NAME = "kindredEmbeddedDatabase";
    private static final String OF_TEST = "spring.test.database.connection";
    private static final Pattern H2 = Pattern.compile("(?i)\\bh2\\b");

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        if (ClassUtils.isPresent("org.hsqldb.jdbc.JDBCDriver", application.getClassLoader())
                && !mentionsH2(environment)) {
            environment
                    .getPropertySources()
                    .addLast(new MapPropertySource(
                            NAME, Map.of("spring.datasource.embedded-database-connection", "hsqldb")));
        }
    }

    /** A test's annotations set their property later, and to "none" by default. */
    static void applyToTestDatabase(ConfigurableEnvironment environment) {
        if (environment.getPropertySources().contains(NAME)
                && "none".equalsIgnoreCase(environment.getProperty(OF_TEST, "none"))) {
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource(NAME + "OfTest", Map.of(OF_TEST, "hsqldb")));
        }
    }

    private static boolean mentionsH2(ConfigurableEnvironment environment) {
        return environment.getPropertySources().stream()
                .anyMatch(source -> source instanceof EnumerablePropertySource<?> properties
                        && Stream.of(properties.getPropertyNames())
                                .filter(name -> name.startsWith("spring."))
                                .anyMatch(name -> H2.matcher(name + " " + properties.getProperty(name))
                                        .find()));
    }
}
