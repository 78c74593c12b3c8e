package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.PersistenceException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.boot.spi.MetadataSourcesContributor;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.service.Service;
import org.jspecify.annotations.Nullable;

/** What a unit was built from, kept so that a {@link PlainUnit} can be built from the same. */
public final class UnitSources implements Service {
    private static final long serialVersionUID = 1;
    /** Marks the settings of a unit that is to stay Hibernate's own. */
    public static final String PLAIN = "dev.kindred.plain";

    final transient Map<String, Object> settings;
    /** Has a builder find the classes, files and converters that the unit's own did. */
    transient Consumer<org.hibernate.boot.MetadataBuilder> scan = builder -> {};

    private transient @Nullable MetadataSources sources;
    private transient @Nullable MetadataImplementor metadata;
    /** @param settings as the application gave them */
    public UnitSources(Map<String, Object> settings) {
        this.settings = new HashMap<>(settings);
    }

    static UnitSources of(SessionFactoryImplementor factory) {
        return factory.getServiceRegistry().requireService(UnitSources.class);
    }
    /** Every unit of the JVM comes this way, whether or not it is Kindred's. */
    public static final class Listener
            implements MetadataSourcesContributor, org.hibernate.boot.spi.AdditionalMappingContributor {
        @Override
        public void contribute(MetadataSources sources) {
            in(sources.getServiceRegistry()).ifPresent(unit -> unit.sources = sources);
        }

        /** Adds nothing. This is the last moment at which Hibernate knows what it has scanned. */
        @Override
        public void contribute(
                org.hibernate.boot.spi.AdditionalMappingContributions additions,
                org.hibernate.boot.spi.InFlightMetadataCollector collector,
                org.hibernate.boot.ResourceStreamLocator resources,
                org.hibernate.boot.spi.MetadataBuildingContext building) {
            BootstrapContext context = building.getBootstrapContext();
            in(context.getServiceRegistry()).ifPresent(unit -> {
                var environment = context.getScanEnvironment();
                var options = context.getScanOptions();
                var converters = List.copyOf(context.getAttributeConverters());
                unit.scan = builder -> {
                    builder.applyScanEnvironment(environment).applyScanOptions(options);
                    converters.forEach(builder::applyAttributeConverter);
                };
            });
        }

        private static Optional<UnitSources> in(org.hibernate.service.ServiceRegistry registry) {
            return registry instanceof org.hibernate.service.spi.ServiceRegistryImplementor services
                            && services.locateServiceBinding(UnitSources.class) != null
                    ? Optional.of(services.requireService(UnitSources.class))
                    : Optional.empty();
        }
    }

    public static void note(MetadataImplementor built) {
        built.getMetadataBuildingOptions().getServiceRegistry().requireService(UnitSources.class).metadata = built;
    }

    MetadataImplementor metadata() {
        return requireNonNull(metadata);
    }

    MetadataSources sources() {
        if (sources == null) {
            throw new PersistenceException(
                    "The unit's classes cannot be mapped to tables, since its MetadataSources were made without its StandardServiceRegistry. Give them that registry.");
        }
        return sources;
    }
}
