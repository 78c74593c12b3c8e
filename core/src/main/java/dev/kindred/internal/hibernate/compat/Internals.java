package dev.kindred.internal.hibernate.compat;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.internal.DefaultCustomEntityDirtinessStrategy;
import org.hibernate.boot.internal.MetadataImpl;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.Generator;
import org.hibernate.id.enhanced.AbstractOptimizer;
import org.hibernate.id.enhanced.Optimizer;
import org.hibernate.internal.EmptyInterceptor;
import org.hibernate.internal.util.config.ConfigurationHelper;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.internal.ToOneAttributeMapping;
import org.hibernate.models.internal.StandardAnnotationDescriptor;
import org.hibernate.models.spi.ModelsContext;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.property.access.internal.PropertyAccessStrategyBackRefImpl;
import org.hibernate.property.access.internal.PropertyAccessStrategyEmbeddedImpl;
import org.hibernate.property.access.internal.PropertyAccessStrategyIndexBackRefImpl;
import org.hibernate.property.access.spi.PropertyAccessStrategy;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.sql.results.internal.ResultsHelper;
import org.hibernate.tool.schema.spi.ContributableMatcher;
import org.hibernate.tool.schema.spi.ExecutionOptions;
import org.hibernate.tool.schema.spi.SourceDescriptor;
import org.hibernate.tool.schema.spi.TargetDescriptor;

/** What Hibernate has no SPI for. Another major version of Hibernate may move or change any of it. */
public final class Internals {
    private Internals() {}

    public static boolean flag(Map<String, Object> settings, String name, boolean otherwise) {
        return ConfigurationHelper.getBoolean(name, settings, otherwise);
    }

    public static BootstrapContext bootstrapContext(MetadataImplementor metadata) {
        return ((MetadataImpl) metadata).getBootstrapContext();
    }

    /** The DDL for a mapping's tables, in its own dialect. */
    public static List<String> creationStatements(MetadataImplementor metadata) {
        return new org.hibernate.tool.schema.internal.SchemaCreatorImpl(
                        metadata.getMetadataBuildingOptions().getServiceRegistry())
                .generateCreationCommands(metadata, false);
    }

    /** Has Hibernate see another annotation wherever one of this type is written. */
    public static <A extends Annotation> void substitute(ModelsContext models, Class<A> type, A usage) {
        models.getAnnotationDescriptorRegistry()
                .resolveDescriptor(type, unused -> new StandardAnnotationDescriptor<A>(type, models) {
                    @Override
                    public A createUsage(A written, ModelsContext context) {
                        return usage;
                    }
                });
    }

    public static boolean hasJoinTable(EntityAssociationMapping association) {
        return ((ToOneAttributeMapping) association).hasJoinTable();
    }

    /** Whether a one-to-one has no foreign key column, but matches the ids of its two sides. */
    public static boolean joinsByIds(EntityAssociationMapping association) {
        return ((ToOneAttributeMapping) association).getCardinality() == ToOneAttributeMapping.Cardinality.ONE_TO_ONE;
    }

    /** Whether an attribute is a back reference or a made-up embeddable, which no class declares. */
    public static boolean isSynthetic(AttributeMapping attribute) {
        PropertyAccessStrategy access = attribute.getPropertyAccess().getPropertyAccessStrategy();
        return access instanceof PropertyAccessStrategyBackRefImpl
                || access instanceof PropertyAccessStrategyIndexBackRefImpl
                || access instanceof PropertyAccessStrategyEmbeddedImpl;
    }

    public static boolean hasInterceptor(SharedSessionContractImplementor session) {
        return session.getInterceptor() != EmptyInterceptor.INSTANCE;
    }

    public static boolean hasDirtinessStrategy(SharedSessionContractImplementor session) {
        return session.getFactory().getCustomEntityDirtinessStrategy() != DefaultCustomEntityDirtinessStrategy.INSTANCE;
    }

    /** Tells the session that a collection has its elements. */
    public static void finishLoading(
            PersistenceContext context,
            CollectionPersister persister,
            PersistentCollection<?> collection,
            boolean nothingQueued) {
        ResultsHelper.finalizeCollectionLoading(context, persister, collection, collection.getKey(), nothingQueued);
    }

    /**
     * Makes a sequence or table generator take its numbers from a function of their class, and not from the database.
     *
     * @param base the class of Hibernate's that the generator extends
     */
    public static void supplyNumbers(Generator generator, Class<?> base, Function<Class<?>, Object> next)
            throws ReflectiveOperationException {
        Field field = base.getDeclaredField("optimizer");
        field.setAccessible(true);
        AbstractOptimizer pooled = (AbstractOptimizer) field.get(generator);
        field.set(
                generator,
                Proxy.newProxyInstance(
                        Optimizer.class.getClassLoader(),
                        new Class<?>[] {Optimizer.class},
                        (proxy, method, arguments) -> method.getName().equals("generate")
                                ? next.apply(pooled.getReturnClass())
                                : method.invoke(pooled, arguments)));
    }

    public static void writeCreateScript(
            Metadata metadata,
            ServiceRegistry services,
            ExecutionOptions options,
            ContributableMatcher filter,
            SourceDescriptor source,
            TargetDescriptor target) {
        new org.hibernate.tool.schema.internal.SchemaCreatorImpl(services)
                .doCreation(metadata, metadata.getDatabase().getDialect(), options, filter, source, script(target));
    }

    public static void writeDropScript(
            Metadata metadata,
            ServiceRegistry services,
            ExecutionOptions options,
            ContributableMatcher filter,
            SourceDescriptor source,
            TargetDescriptor target) {
        new org.hibernate.tool.schema.internal.SchemaDropperImpl(services)
                .doDrop(metadata, options, filter, metadata.getDatabase().getDialect(), source, script(target));
    }

    private static org.hibernate.tool.schema.spi.GenerationTarget script(TargetDescriptor target) {
        return new org.hibernate.tool.schema.internal.exec.GenerationTargetToScript(
                target.getScriptTargetOutput(), ";");
    }

    /** Hands the statements of a unit's load scripts to a target, as a schema's creation does. */
    public static void runLoadScripts(
            SessionFactoryImplementor factory,
            org.hibernate.tool.schema.spi.ExecutionOptions options,
            org.hibernate.tool.schema.spi.GenerationTarget target) {
        new org.hibernate.tool.schema.internal.SchemaPopulatorImpl(factory.getServiceRegistry())
                .doPopulation(factory.getJdbcServices().getDialect(), options, target);
    }
}
