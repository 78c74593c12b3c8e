package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.query.QueryHooks;
import dev.kindred.internal.hibernate.session.Locks;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.LockMode;
import org.hibernate.Locking;
import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.boot.model.TypeContributions;
import org.hibernate.dialect.DatabaseVersion;
import org.hibernate.dialect.H2Dialect;
import org.hibernate.dialect.lock.LockingStrategy;
import org.hibernate.metamodel.mapping.BasicValuedMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.model.domain.ReturnableType;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableInsertStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.hibernate.query.sqm.produce.function.FunctionReturnTypeResolver;
import org.hibernate.query.sqm.sql.SqmToSqlAstConverter;
import org.hibernate.query.sqm.sql.SqmTranslatorFactory;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.sql.ast.SqlAstTranslatorFactory;
import org.hibernate.sql.ast.tree.SqlAstNode;
import org.hibernate.type.StandardBasicTypes;
import org.hibernate.type.spi.TypeConfiguration;
import org.jspecify.annotations.Nullable;

/** H2's dialect gives types and functions their meaning, as in the tests' oracle, and writes the SQL for HQL that has no plan. */
final class StorageDialect extends H2Dialect {
    StorageDialect() {
        super(DatabaseVersion.make(2, 3, 232));
        // Hibernate would hear of these from H2's connection. Without them, it takes them for columns in a mapping's
        // SQL.
        Stream.of("ilike", "regexp", "limit", "offset").forEach(this::registerKeyword);
    }

    @Override
    public void contributeTypes(TypeContributions contributions, ServiceRegistry services) {
        super.contributeTypes(contributions, services);
        contributions.contributeJavaType(new KeyJavaType());
        contributions.contributeJdbcTypeConstructor(new ArrayParameters());
    }

    @Override
    public void initializeFunctionRegistry(FunctionContributions contributions) {
        super.initializeFunctionRegistry(contributions);
        contributions
                .getFunctionRegistry()
                .namedDescriptorBuilder("property")
                .setExactArgumentCount(2)
                .setReturnTypeResolver(new Untyped())
                .register();
        Map.of("search", StandardBasicTypes.BOOLEAN, "search_rank", StandardBasicTypes.LONG)
                .forEach((name, type) -> contributions
                        .getFunctionRegistry()
                        .namedDescriptorBuilder(name)
                        .setExactArgumentCount(2)
                        .setInvariantType(contributions
                                .getTypeConfiguration()
                                .getBasicTypeRegistry()
                                .resolve(type))
                        .register());
    }

    /** Hibernate lets an expression without a type be compared with anything. */
    private static final class Untyped implements FunctionReturnTypeResolver {
        @Override
        public @Nullable ReturnableType<?> resolveFunctionReturnType(
                ReturnableType<?> implied,
                @Nullable SqmToSqlAstConverter converter,
                List<? extends SqmTypedNode<?>> arguments,
                TypeConfiguration types) {
            return implied;
        }

        @Override
        public BasicValuedMapping resolveFunctionReturnType(
                Supplier<BasicValuedMapping> implied, List<? extends SqlAstNode> arguments) {
            return implied.get();
        }
    }

    @Override
    public LockingStrategy getLockingStrategy(EntityPersister persister, LockMode mode, Locking.Scope scope) {
        return mode.requiresVersion() ? super.getLockingStrategy(persister, mode, scope) : new Locks(persister, mode);
    }

    /** H2's own strategies would create temporary tables at boot. */
    @Override
    public SqmMultiTableMutationStrategy getFallbackSqmMutationStrategy(
            EntityMappingType entity, RuntimeModelCreationContext context) {
        return new QueryHooks.Mutations();
    }

    @Override
    public SqmMultiTableInsertStrategy getFallbackSqmInsertStrategy(
            EntityMappingType entity, RuntimeModelCreationContext context) {
        return new QueryHooks.Inserts();
    }

    @Override
    public SqmTranslatorFactory getSqmTranslatorFactory() {
        return new QueryHooks.Translators();
    }

    @Override
    public SqlAstTranslatorFactory getSqlAstTranslatorFactory() {
        return new QueryHooks.Translators();
    }
}
