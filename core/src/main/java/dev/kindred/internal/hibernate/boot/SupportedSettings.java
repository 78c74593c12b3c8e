package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.mapping.Refusals;
import dev.kindred.internal.hibernate.mapping.TenantColumns;
import dev.kindred.internal.hibernate.session.Tenants;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.config.spi.ConfigurationService;

/** Refuses the settings that ask for something Kindred would otherwise leave undone. */
final class SupportedSettings {
    private static final String NO_SCRIPTS =
            "Kindred's tables follow from the mapping, so it runs no scripts that create or drop them. Remove it.";
    private static final String USE_NAMESPACES = "Set " + Tenants.SETTING
            + "=namespace to keep tenants apart in one store, or give the entities a @TenantId.";

    @SuppressWarnings("deprecation") // Hibernate still obeys the javax names
    private static final List<String> SCRIPTS = List.of(
            AvailableSettings.JAKARTA_HBM2DDL_CREATE_SCRIPT_SOURCE,
            AvailableSettings.JAKARTA_HBM2DDL_DROP_SCRIPT_SOURCE,
            AvailableSettings.HBM2DDL_CREATE_SCRIPT_SOURCE,
            AvailableSettings.HBM2DDL_DROP_SCRIPT_SOURCE);

    private SupportedSettings() {}

    /** Multi-tenancy may also come from a service, a bean or the factory's builder. */
    static void check(SessionFactoryOptions options, MetadataImplementor metadata, Refusals refusals) {
        Map<String, Object> settings = options.getServiceRegistry()
                .requireService(ConfigurationService.class)
                .getSettings();
        if (options.isMultiTenancyEnabled() || options.getTenantSchemaMapper() != null) {
            refusals.accept(
                    "Kindred has no database or schema for each tenant, so remove the tenants' connection provider or schema mapper. "
                            + USE_NAMESPACES);
        } else if (options.getCurrentTenantIdentifierResolver() != null
                && !Tenants.areNamespaces(settings)
                && metadata.getFilterDefinition(TenantColumns.FILTER) == null) {
            // On tables, a routing DataSource may have kept them apart.
            refusals.accept(
                    "The unit has a tenant resolver, but its tenants would share all their data. " + USE_NAMESPACES);
        }
        if (settings.get(Tenants.SETTING) != null && !Tenants.areNamespaces(settings)) {
            refusals.accept(Tenants.SETTING + " can only be namespace. For @TenantId, leave it out.");
        }
    }

    static void check(Map<String, Object> settings, Refusals refusals) {
        SCRIPTS.stream()
                .filter(name -> settings.get(name) != null)
                .forEach(name -> refusals.accept("The setting " + name + " is not supported. " + NO_SCRIPTS));
        // Spring Boot asks for this by itself when it finds H2, and means the in-memory database that it has made.
        if (String.valueOf(settings.get(StoreLocation.URL)).matches("(?s)(kindred:file|jdbc|mongodb\\S*):.*")
                && settings.get(AvailableSettings.JAKARTA_NON_JTA_DATASOURCE) != null
                && "create-drop".equals(settings.get(AvailableSettings.HBM2DDL_AUTO))) {
            refusals.accept(
                    "hibernate.hbm2ddl.auto=create-drop would empty the store at kindred.url, though the unit's DataSource is another database. Set spring.jpa.hibernate.ddl-auto=none; to empty the store, set "
                            + AvailableSettings.JAKARTA_HBM2DDL_DATABASE_ACTION + "=drop-and-create instead.");
        }
        Object validation = settings.getOrDefault(
                AvailableSettings.JAKARTA_VALIDATION_MODE, settings.get("javax.persistence.validation.mode"));
        if (String.valueOf(validation).strip().equalsIgnoreCase("ddl")) {
            refusals.accept(
                    "Kindred does not support the validation mode ddl alone, which has only SQL check the constraints. Use callback or auto.");
        }

        String coordinator = String.valueOf(settings.get(AvailableSettings.TRANSACTION_COORDINATOR_STRATEGY));
        if (coordinator.toLowerCase(Locale.ROOT).contains("jta")) {
            refusals.accept("Kindred cannot join JTA transactions. Set the unit's transaction type to RESOURCE_LOCAL.");
        }
    }
}
