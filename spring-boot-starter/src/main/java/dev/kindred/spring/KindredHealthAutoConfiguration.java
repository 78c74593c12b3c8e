package dev.kindred.spring;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.JournalStatus;
import dev.kindred.datastore.Key;
import jakarta.persistence.EntityManagerFactory;
import java.util.Optional;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Adds the health indicator "kindred", which is up while the store can be read. */
@AutoConfiguration(after = {KindredAutoConfiguration.class, HibernateJpaAutoConfiguration.class})
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBean(StoreChoice.class)
@ConditionalOnSingleCandidate(EntityManagerFactory.class)
@ConditionalOnEnabledHealthIndicator("kindred")
public final class KindredHealthAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "kindredHealthIndicator")
    HealthIndicator kindredHealthIndicator(EntityManagerFactory factory) {
        if (!OtherProviders.isKindred(factory)) {
            return () -> Health.unknown()
                    .withDetail("reason", "The entity manager factory has another provider.")
                    .build();
        }
        return new AbstractHealthIndicator("Kindred's store cannot be read") {
            @Override
            protected void doHealthCheck(Health.Builder health) {
                Datastore datastore = factory.unwrap(Datastore.class);
                // The key need not exist: looking for it goes to the store.
                datastore.get(Key.of("Health", 1));
                Optional<JournalStatus> journal = datastore.journal();
                health.up()
                        .withDetail("strict", datastore.settings().strict())
                        .withDetail("journal", journal.isPresent());
                journal.ifPresent(status -> health.withDetail("hitRate", status.hitRate())
                        .withDetail("lagMillis", status.lag().toMillis())
                        .withDetail("unappliedBytes", status.unappliedBytes()));
            }
        };
    }
}
