package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.internal.ddl.Product;
import dev.kindred.internal.rules.StoredNames;
import jakarta.persistence.PersistenceException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.boot.MetadataBuilder;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.registry.BootstrapServiceRegistry;
import org.hibernate.boot.registry.StandardServiceRegistry;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.spi.MetadataBuildingOptions;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.jpa.boot.spi.JpaSettings;
import org.hibernate.jpa.boot.spi.TypeContributorList;
import org.hibernate.mapping.Table;
import org.hibernate.resource.beans.spi.ManagedBeanRegistry;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/** A unit's classes as plain Hibernate maps them on one database. How a value lies in a column depends on the dialect and the settings, so the copy reads, binds and creates through this, just as the application on tables does. No entity is ever loaded or saved through it. */
final class PlainUnit implements AutoCloseable {
    /** The settings that reach another database, change one, or would act on the running application a second time. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "(?i)(dev\\.)?kindred\\..*|.*persistence\\.(jdbc|database|schema-generation|sql-load)[.-].*|.*data-?source|(hibernate\\.)?connection\\..*"
                    + "|hibernate\\.(hikari|c3p0|agroal|ucp|cache|search|jndi|boot|temp|transaction)\\..*|hibernate\\.(dialect|hbm2ddl\\.(auto|import_files)|session_factory_(?!options).*|multi_tenant_.*)");

    final SessionFactoryImplementor kindred;
    final SessionFactoryImplementor factory;
    final MetadataImplementor metadata;
    private final StandardServiceRegistry registry;

    /** @param schemaAction a value of {@code hibernate.hbm2ddl.auto} */
    PlainUnit(SessionFactoryImplementor kindred, DataSource database, String schemaAction) throws SQLException {
        this.kindred = kindred;
        Product product = productOf(database);
        UnitSources unit = UnitSources.of(kindred);
        registry = StandardServiceRegistryBuilder.forJpa(bootstrapOf(kindred.getServiceRegistry()))
                .applySettings(settings(unit, product))
                .applySetting(AvailableSettings.JAKARTA_NON_JTA_DATASOURCE, database)
                .applySetting(AvailableSettings.HBM2DDL_AUTO, schemaAction)
                .addService(
                        ManagedBeanRegistry.class,
                        borrowed(kindred.getServiceRegistry().requireService(ManagedBeanRegistry.class)))
                .build();
        try {
            metadata = (MetadataImplementor) builder(unit, kindred).build();
            metadata.orderColumns(false);
            factory = (SessionFactoryImplementor) metadata.buildSessionFactory();
        } catch (RuntimeException e) {
            registry.close();
            throw new PersistenceException("Plain Hibernate cannot map these classes to tables: " + e.getMessage(), e);
        }
    }

    private static Product productOf(DataSource database) throws SQLException {
        try (java.sql.Connection connection = database.getConnection()) {
            String name = connection.getMetaData().getDatabaseProductName();
            return Product.of(connection)
                    .orElseThrow(() -> new PersistenceException(
                            "Kindred copies tables only from and to MySQL, MariaDB, PostgreSQL, H2 and HSQLDB, and this is "
                                    + name + "."));
        }
    }

    private static BootstrapServiceRegistry bootstrapOf(ServiceRegistry services) {
        return services instanceof BootstrapServiceRegistry found
                ? found
                : bootstrapOf(requireNonNull(services.getParentServiceRegistry()));
    }

    private static Map<String, Object> settings(UnitSources unit, Product product) {
        Map<String, Object> settings = new HashMap<>(unit.settings);
        settings.keySet().removeIf(name -> LEFT_OUT.matcher(name).matches());
        // An application's own dialect decides the types of columns, but only in its own database.
        Object dialect = unit.settings.get(AvailableSettings.DIALECT);
        if (String.valueOf(dialect)
                .toUpperCase(Locale.ROOT)
                .replace("MARIADB", "MYSQL")
                .contains(product.name())) {
            settings.put(AvailableSettings.DIALECT, dialect);
        }
        settings.put(AvailableSettings.USE_SECOND_LEVEL_CACHE, false);
        settings.put(AvailableSettings.USE_QUERY_CACHE, false);
        settings.put(AvailableSettings.HBM2DDL_SKIP_DEFAULT_IMPORT_FILE, true);
        settings.put(AvailableSettings.QUERY_STARTUP_CHECKING, false);
        settings.put(AvailableSettings.MULTI_TENANT_IDENTIFIER_RESOLVER, new AllTenants());
        // Hibernate also takes settings from the system properties.

        settings.put(UnitSources.PLAIN, true);
        return settings;
    }

    /** A session of a unit with a {@code @TenantId} does not open without a tenant. */
    private static final class AllTenants implements org.hibernate.context.spi.CurrentTenantIdentifierResolver<Object> {
        @Override
        public Object resolveCurrentTenantIdentifier() {
            return "";
        }

        @Override
        public boolean validateExistingCurrentSessions() {
            return false;
        }

        @Override
        public boolean isRoot(Object tenant) {
            return true;
        }
    }

    /** The application's converters are its beans, which must not be stopped with this unit. */
    private static ManagedBeanRegistry borrowed(ManagedBeanRegistry beans) {
        return (ManagedBeanRegistry) Proxy.newProxyInstance(
                ManagedBeanRegistry.class.getClassLoader(),
                new Class<?>[] {ManagedBeanRegistry.class},
                (proxy, method, arguments) -> method.invoke(beans, arguments));
    }

    private MetadataBuilder builder(UnitSources unit, SessionFactoryImplementor kindred) {
        MetadataSources sources = new MetadataSources(registry);
        unit.sources().getAnnotatedClasses().forEach(sources::addAnnotatedClass);
        unit.sources().getAnnotatedClassNames().forEach(sources::addAnnotatedClassName);
        unit.sources().getAnnotatedPackages().forEach(sources::addPackage);
        // The wildcard keeps javac from reading JAXB's annotations, which only the run-time class path has.
        List<? extends org.hibernate.boot.jaxb.spi.Binding<?>> xml =
                unit.sources().getMappingXmlBindings();
        xml.forEach(sources::addXmlBinding);
        MetadataBuildingOptions options = unit.metadata().getMetadataBuildingOptions();
        MetadataBuilder builder = sources.getMetadataBuilder(registry)
                .applyImplicitNamingStrategy(options.getImplicitNamingStrategy())
                .applyPhysicalNamingStrategy(options.getPhysicalNamingStrategy())
                .applyTypes((types, services) -> types.contributeJavaType(
                        kindred.getTypeConfiguration().getJavaTypeRegistry().resolveDescriptor(Key.class)));
        unit.scan.accept(builder);
        if (unit.settings.get(JpaSettings.TYPE_CONTRIBUTORS) instanceof TypeContributorList contributors) {
            contributors.getTypeContributors().forEach(builder::applyTypes);
        }
        return builder;
    }

    List<Table> tables() {
        return metadata.collectTableMappings().stream()
                .filter(Table::isPhysicalTable)
                .toList();
    }

    /** The schema that a table or sequence is in; empty for the connection's own. */
    static String schemaOf(SessionFactoryImplementor factory, @Nullable String catalog, @Nullable String schema) {
        SessionFactoryOptions options = factory.getSessionFactoryOptions();
        return StoredNames.unquoted(Stream.of(schema, options.getDefaultSchema(), catalog, options.getDefaultCatalog())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(""));
    }

    @Override
    public void close() {
        try (registry) {
            factory.close();
        }
    }
}
