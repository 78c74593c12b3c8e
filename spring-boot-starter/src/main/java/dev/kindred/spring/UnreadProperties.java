package dev.kindred.spring;

import dev.kindred.datastore.internal.config.SettingNames;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Refuses the properties that were meant for Kindred, and that Boot would pass over. */
final class UnreadProperties {
    private static final List<String> KNOWN = Stream.concat(
                    SettingNames.ALL.stream(), Stream.of("kindred.seed", "kindred.use_data_source"))
            .map(name -> name.replace('_', '-'))
            .toList();

    private static final Pattern OF_PERSISTENCE = Pattern.compile("(?i).*(data.?source|jpa|persistence|hibernate).*");
    private static final Pattern CONNECTION_PROVIDER = Pattern.compile("(?i).*connection\\.provider.?class");

    private final Environment environment;
    private final List<Property> properties = new ArrayList<>();

    private record Property(ConfigurationPropertyName name, Object value, boolean ambient) {}

    UnreadProperties(Environment environment) {
        this.environment = environment;
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                boolean ambient = source.getUnderlyingSource() instanceof PropertySource<?> underlying
                        && (underlying instanceof SystemEnvironmentPropertySource
                                || underlying
                                        .getName()
                                        .equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME));
                for (ConfigurationPropertyName name : names) {
                    var property = source.getConfigurationProperty(name);
                    if (property != null) {
                        properties.add(new Property(name, property.getValue(), ambient));
                    }
                }
            }
        }
    }

    void refuseMisspeltNames() {
        for (Property property : properties) {
            // Boot's names are equal whatever their case, dashes and underscores.
            if (KNOWN.stream().map(ConfigurationPropertyName::of).noneMatch(property.name::equals)) {
                SettingNames.check(property.name.toString(), property.ambient, KNOWN, environment::containsProperty);
            }
        }
    }

    /** For an application that is about to get the default store, and would come up empty beside its data. */
    void refuseDatabases() {
        for (Property property : properties) {
            String name = property.name.toString();
            if (CONNECTION_PROVIDER.matcher(name).matches()
                    || (OF_PERSISTENCE.matcher(name).matches() && isUrl(property.value))) {
                throw new IllegalStateException(name
                        + " speaks of a database, but makes no data source, and the application names no store. Set"
                        + " spring.datasource.url or kindred.url. To keep the entities in a local directory, set"
                        + " kindred.url=kindred:file:./kindred-data.");
            }
        }
    }

    private boolean isUrl(Object value) {
        return value instanceof CharSequence
                && environment.resolvePlaceholders(value.toString()).matches("(?is)\\s*(jdbc|kindred|mongodb\\S*):.*");
    }
}
