package dev.kindred.benchmarks.subject;

import dev.kindred.benchmarks.model.Model;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.Query;
import jakarta.persistence.SharedCacheMode;
import java.util.HashMap;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import org.eclipse.persistence.jpa.JpaQuery;
import org.hibernate.cache.jcache.internal.JCacheRegionFactory;

/** Each provider's cache of entities and queries: in the process, and large enough for all that is read. */
final class Caches {
    private Caches() {}

    /** A provider ignores the hints of the others. */
    static void keep(Query query) {
        query.setHint("org.hibernate.cacheable", true)
                .setHint("eclipselink.query-results-cache", "true")
                .setHint("eclipselink.query-results-cache.size", "1000000");
    }

    /** EclipseLink caches no query that has the standard limit or one in its SQL, so its limit goes to the driver. */
    static void keepPage(Query query) {
        keep(query);
        if (query instanceof JpaQuery<?> own) {
            own.getEntityManager().getServerSession().getPlatform().setShouldUseRownumFiltering(false);
            own.setHint("eclipselink.jdbc.max-rows", Population.PAGE);
        } else {
            query.setMaxResults(Population.PAGE);
        }
    }

    static Map<String, Object> settings(Contender contender, String unit, boolean on) {
        if (!on) {
            // Hibernate would start the one cache that it finds on the class path.
            return contender == Contender.HIBERNATE
                    ? Map.of("hibernate.cache.use_second_level_cache", false)
                    : Map.of();
        }
        Map<String, Object> settings = new HashMap<>(
                switch (contender) {
                    case HIBERNATE ->
                        Map.of(
                                "hibernate.cache.region.factory_class",
                                new ByReference(),
                                "hibernate.cache.use_query_cache",
                                true,
                                // The shared cache mode leaves collections out.
                                "hibernate.collectioncache."
                                        + Model.valueOf(unit).root().getName() + ".tags",
                                "read-write");
                    case ECLIPSELINK -> Map.of("eclipselink.cache.type.default", "Full");
                    default -> Map.of();
                });
        settings.put(PersistenceConfiguration.CACHE_MODE, SharedCacheMode.ALL.name());
        return settings;
    }

    /** Caffeine's regions, without the copy by serialization that JCache makes by default. */
    private static final class ByReference extends JCacheRegionFactory {
        @Override
        protected Cache<Object, Object> createCache(String region) {
            return getCacheManager().createCache(region, new MutableConfiguration<>().setStoreByValue(false));
        }
    }
}
