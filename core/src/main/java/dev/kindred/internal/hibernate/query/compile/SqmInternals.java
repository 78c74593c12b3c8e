package dev.kindred.internal.hibernate.query.compile;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.internal.util.cache.InternalCache;
import org.hibernate.internal.util.cache.InternalCacheFactory;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.internal.ToOneAttributeMapping;
import org.hibernate.property.access.internal.PropertyAccessStrategyBasicImpl;
import org.hibernate.property.access.internal.PropertyAccessStrategyChainedImpl;
import org.hibernate.property.access.internal.PropertyAccessStrategyFieldImpl;
import org.hibernate.property.access.spi.Setter;
import org.hibernate.query.hql.internal.QuerySplitter;
import org.hibernate.query.spi.AbstractSelectionQuery;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.SqmQuery;
import org.hibernate.query.sqm.internal.AppliedGraphs;
import org.hibernate.query.sqm.sql.BaseSqmToSqlAstConverter;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.hibernate.query.sqm.tree.delete.SqmDeleteStatement;
import org.hibernate.query.sqm.tree.select.SqmQuerySpec;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.sql.results.graph.instantiation.internal.InstantiationHelper;
import org.jspecify.annotations.Nullable;

/** What Kindred borrows from Hibernate's internals, so that it decides as Hibernate does. */
public final class SqmInternals {
    private SqmInternals() {}

    /** A map that forgets its least used entries. */
    public record BoundedCache<K, V>(Function<K, @Nullable V> get, BiConsumer<K, V> put) {}

    public static <K, V> BoundedCache<K, V> cache(SessionFactoryImplementor factory, int size) {
        InternalCache<K, V> cache = factory.getServiceRegistry()
                .requireService(InternalCacheFactory.class)
                .createInternalCache(size);
        return new BoundedCache<>(cache::get, cache::put);
    }

    public static boolean isCriteria(SqmQuery<?> query) {
        return AbstractSelectionQuery.CRITERIA_HQL_STRING.equals(query.getQueryString());
    }

    /** One statement for each entity class, if it ranges over a type that is none; else the statement itself. */
    public static SqmStatement<?>[] split(SqmStatement<?> statement) {
        return statement instanceof SqmSelectStatement<?> select
                ? QuerySplitter.split(select)
                : statement instanceof SqmDeleteStatement<?> delete
                        ? QuerySplitter.split(delete)
                        : new SqmStatement<?>[] {statement};
    }

    public static boolean graphFetchesCollection(QueryOptions options) {
        return AppliedGraphs.containsCollectionFetches(options);
    }

    public static boolean ordersByFetchedElementsFirst(SqmQuerySpec<?> query) {
        return BaseSqmToSqlAstConverter.ordersByPluralFetchBeforeOwner(query);
    }

    static @Nullable Constructor<?> constructor(
            Class<?> type, List<Class<?>> arguments, SessionFactoryImplementor factory) {
        return InstantiationHelper.findMatchingConstructor(type, arguments, factory.getTypeConfiguration());
    }

    /** What sets a bean's property: its setter, or else its field. */
    static Setter setter(Class<?> type, String property) {
        return new PropertyAccessStrategyChainedImpl(
                        PropertyAccessStrategyBasicImpl.INSTANCE, PropertyAccessStrategyFieldImpl.INSTANCE)
                .buildPropertyAccess(type, property, true)
                .getSetter();
    }

    static boolean hasNotFoundAction(@Nullable AttributeMapping attribute) {
        return attribute instanceof ToOneAttributeMapping relation && relation.hasNotFoundAction();
    }

    /** The attribute of its target that a relation refers by; null if that is the id. */
    static @Nullable String referencedProperty(@Nullable AttributeMapping attribute) {
        return attribute instanceof ToOneAttributeMapping relation ? relation.getReferencedPropertyName() : null;
    }

    static RuntimeException instantiationFailure(String message, @Nullable Throwable cause) {
        return new org.hibernate.query.sqm.sql.internal.InstantiationException(message, cause);
    }
}
