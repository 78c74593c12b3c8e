package dev.kindred.spring;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.JournalStatus;
import dev.kindred.datastore.LockMonitor;
import dev.kindred.datastore.Statistics;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import jakarta.persistence.EntityManagerFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Gives Micrometer the datastore's {@link Statistics} and {@link JournalStatus}. */
@AutoConfiguration(after = {KindredAutoConfiguration.class, HibernateJpaAutoConfiguration.class})
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(StoreChoice.class)
@ConditionalOnSingleCandidate(EntityManagerFactory.class)
public final class KindredMetricsAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "kindredMetrics")
    MeterBinder kindredMetrics(EntityManagerFactory factory) {
        return OtherProviders.isKindred(factory) ? new Counters(factory.unwrap(Datastore.class)) : registry -> {};
    }

    /** As a bean it keeps the datastore, which a counter refers to only weakly. */
    private record Counters(Datastore datastore) implements MeterBinder {
        @Override
        public void bindTo(MeterRegistry registry) {
            add(registry, "commits", "Transactions that wrote and committed", Statistics::commits);
            add(registry, "conflicts", "Commits that met a conflict", Statistics::conflicts);
            add(registry, "queries", "Queries of the datastore", Statistics::queries);
            add(
                    registry,
                    "queries.unindexed",
                    "Queries that a missing index would have served better",
                    Statistics::queriesWithoutIndex);
            add(registry, "entries.read", "Index entries that queries read", Statistics::indexEntriesRead);
            add(registry, "entities.read", "Entities that queries read", Statistics::entitiesRead);
            FunctionCounter.builder("kindred.cache.hits", datastore, store ->
                            (double) store.cache().hits())
                    .description("Reads that the cache served")
                    .register(registry);
            FunctionCounter.builder("kindred.cache.misses", datastore, store ->
                            (double) store.cache().misses())
                    .description("Reads that asked the cache in vain")
                    .register(registry);
            bindLocks(registry);
            Gauge.builder("kindred.cache.hit.rate", datastore, ofJournal(JournalStatus::hitRate))
                    .description("The share of reads since the start that the journal's cache served")
                    .register(registry);
            Gauge.builder("kindred.cache.size", datastore, ofJournal(JournalStatus::cachedBytes))
                    .description("The memory that the journal's cache takes")
                    .baseUnit(BaseUnits.BYTES)
                    .register(registry);
            Gauge.builder("kindred.journal.unapplied", datastore, ofJournal(JournalStatus::unappliedBytes))
                    .description("The memory that unapplied records take")
                    .baseUnit(BaseUnits.BYTES)
                    .register(registry);
            TimeGauge.builder("kindred.journal.lag", datastore, TimeUnit.NANOSECONDS, ofJournal(status ->
                            (double) status.lag().toNanos()))
                    .description("How long the oldest record has waited to be applied")
                    .register(registry);
        }

        private void bindLocks(MeterRegistry registry) {
            LockMonitor locks = datastore.locks();
            FunctionTimer.builder(
                            "kindred.locks.waits",
                            locks,
                            all -> all.totals().waits(),
                            all -> (double) all.totals().waited().toNanos(),
                            TimeUnit.NANOSECONDS)
                    .description("The waits for a lock that have ended")
                    .register(registry);
            Gauge.builder("kindred.locks.waiting", locks, all -> all.totals().waiting())
                    .description("Transactions that are waiting for a lock")
                    .register(registry);
            FunctionCounter.builder("kindred.locks.timeouts", locks, all ->
                            (double) all.totals().timeouts())
                    .description("Locks that were not granted in time")
                    .register(registry);
            FunctionCounter.builder("kindred.locks.deadlocks", locks, all ->
                            (double) all.totals().deadlocks())
                    .description("Transactions that were rolled back to end a deadlock")
                    .register(registry);
        }

        /** A store may get or lose its journal while the application runs. */
        private static ToDoubleFunction<Datastore> ofJournal(ToDoubleFunction<JournalStatus> measure) {
            return store -> store.journal().map(measure::applyAsDouble).orElse(Double.NaN);
        }

        private void add(MeterRegistry registry, String name, String description, ToLongFunction<Statistics> count) {
            FunctionCounter.builder(
                            "kindred." + name, datastore, store -> (double) count.applyAsLong(store.statistics()))
                    .description(description)
                    .register(registry);
        }
    }
}
