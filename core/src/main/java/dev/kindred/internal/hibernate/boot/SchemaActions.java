package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.TableNames;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.sql.LoadScripts;
import java.util.Map;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.tool.schema.TargetType;
import org.hibernate.tool.schema.spi.ContributableMatcher;
import org.hibernate.tool.schema.spi.DelayedDropAction;
import org.hibernate.tool.schema.spi.ExecutionOptions;
import org.hibernate.tool.schema.spi.ExtractionTool;
import org.hibernate.tool.schema.spi.GenerationTarget;
import org.hibernate.tool.schema.spi.GeneratorSynchronizer;
import org.hibernate.tool.schema.spi.SchemaCreator;
import org.hibernate.tool.schema.spi.SchemaDropper;
import org.hibernate.tool.schema.spi.SchemaManagementTool;
import org.hibernate.tool.schema.spi.SchemaMigrator;
import org.hibernate.tool.schema.spi.SchemaPopulator;
import org.hibernate.tool.schema.spi.SchemaTruncator;
import org.hibernate.tool.schema.spi.SchemaValidator;
import org.hibernate.tool.schema.spi.SourceDescriptor;
import org.hibernate.tool.schema.spi.TargetDescriptor;

/** Schema actions, on the unit's kinds only. Dropping or truncating empties them; creating only runs the load scripts. A script gets the tables' DDL for H2. */
final class SchemaActions implements SchemaManagementTool {
    private static final long serialVersionUID = 1;

    private final transient ServiceRegistry registry;

    SchemaActions(ServiceRegistry registry) {
        this.registry = registry;
    }

    private static ServiceRegistry services(Metadata metadata) {
        return ((MetadataImplementor) metadata).getMetadataBuildingOptions().getServiceRegistry();
    }

    private static void empty(Metadata metadata, boolean drop) {
        unit(metadata).empty(TableNames.of(metadata), drop);
    }

    private static Unit unit(Metadata metadata) {
        return services(metadata).requireService(Unit.class);
    }

    @Override
    public SchemaCreator getSchemaCreator(Map<String, Object> options) {
        return (metadata, execution, filter, source, target) -> {
            if (target.getTargetTypes().contains(TargetType.SCRIPT)) {
                Internals.writeCreateScript(metadata, registry, execution, filter, source, target);
            }
            if (target.getTargetTypes().contains(TargetType.DATABASE)) {
                unit(metadata).verify();
                populate(execution);
            }
        };
    }

    @Override
    public SchemaDropper getSchemaDropper(Map<String, Object> options) {
        return new SchemaDropper() {
            @Override
            public void doDrop(
                    Metadata metadata,
                    ExecutionOptions execution,
                    ContributableMatcher filter,
                    SourceDescriptor source,
                    TargetDescriptor target) {
                if (target.getTargetTypes().contains(TargetType.SCRIPT)) {
                    Internals.writeDropScript(metadata, registry, execution, filter, source, target);
                }
                if (target.getTargetTypes().contains(TargetType.DATABASE)) {
                    empty(metadata, true);
                }
            }

            @Override
            public DelayedDropAction buildDelayedAction(
                    Metadata metadata,
                    ExecutionOptions execution,
                    ContributableMatcher filter,
                    SourceDescriptor source) {
                return services -> empty(metadata, true);
            }
        };
    }

    @Override
    public SchemaTruncator getSchemaTruncator(Map<String, Object> options) {
        return (metadata, execution, filter, target) -> {
            empty(metadata, false);
            populate(execution);
        };
    }

    @Override
    public SchemaPopulator getSchemaPopulator(Map<String, Object> options) {
        return (execution, target) -> populate(execution);
    }

    private void populate(ExecutionOptions execution) {
        registry.requireService(Unit.class)
                .onceStarted(factory -> Internals.runLoadScripts(factory, execution, new LoadScripts(factory)));
    }

    /** Generated ids never land on a stored entity, so they need no catching up. */
    @Override
    public GeneratorSynchronizer getSequenceSynchronizer(Map<String, Object> options) {
        return (metadata, execution, filter, target) -> {};
    }

    /** Every boot declares the unit's kinds, and refuses a mapping that the store's do not fit. */
    @Override
    public SchemaMigrator getSchemaMigrator(Map<String, Object> options) {
        return (metadata, execution, filter, target) -> {};
    }

    @Override
    public SchemaValidator getSchemaValidator(Map<String, Object> options) {
        return (metadata, execution, filter) -> {};
    }

    @Override
    public void setCustomDatabaseGenerationTarget(GenerationTarget target) {
        throw new UnsupportedOperationException("Kindred generates no SQL schema, so it takes no target for one.");
    }

    @Override
    public ExtractionTool getExtractionTool() {
        throw new UnsupportedOperationException("Kindred has no SQL schema to extract. Use Datastore.kinds().");
    }
}
