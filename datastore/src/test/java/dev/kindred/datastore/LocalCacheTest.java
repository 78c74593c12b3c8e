package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class LocalCacheTest extends CacheContract {
    private boolean isEmbedded() {
        return backend == Backend.MEMORY || backend == Backend.FILE;
    }

    @Override
    Settings settings() {
        return isEmbedded() ? super.settings() : super.settings().withCacheStaleness(Duration.ofHours(1));
    }

    @Override
    Datastore writer() {
        return backend == Backend.MEMORY ? another(super.settings().withCache("none")) : datastore.joining(() -> null);
    }

    @Test
    void overADatabaseNeedsABoundKeepsToItAndCommitsNothingStale() {
        Assumptions.assumeFalse(isEmbedded(), "no other process writes an embedded store");
        try (TestStore direct = backend.create().direct()) {
            assertThatThrownBy(
                            () -> Datastore.open(direct.url(), super.settings().withCache("local")))
                    .hasMessageContaining("kindred.cache_staleness_millis");
            try (Datastore unbounded = direct.open()) {
                assertThatThrownBy(() -> unbounded.list(TOP)).hasMessageContaining("kindred.cache_staleness_millis");
            }
        }
        try (Datastore other = another(super.settings())) {
            hit(this::n);
            other.put(entity(POST, "n", 2));
            try (Transaction transaction = datastore.begin()) {
                transaction.useCache(CacheUse.USE);
                assertThat(transaction.get(POST).orElseThrow().getLong("n")).isOne();
                assertThatThrownBy(() -> transaction.put(entity(Key.of("Copy", 1))))
                        .isInstanceOf(ConflictException.class);
                assertThatThrownBy(transaction::commit).isInstanceOf(ConflictException.class);
            }
            assertThat(n()).isEqualTo(2);

            reopen(settings().withCache("local").withCacheStaleness(Duration.ofMillis(100)));
            hit(this::n);
            other.put(entity(POST, "n", 3));
            Instant bound = Instant.now().plusMillis(100);
            Threads.await(() -> Instant.now().isAfter(bound));
            assertThat(n()).isEqualTo(3);
        }
    }

    @Test
    void keepsNothingThatCanExpire() {
        hit(this::n);
        datastore.declare(List.of(KindSchema.of("Post").expiringAt("end")));
        assertThat(n()).isOne();
        assertThat(datastore.cache().contains(POST)).isFalse();
    }

    @Test
    void refusesAnAddressWithoutAPort() {
        for (String place :
                List.of("memcached:cache", "memcached:cache:0", "memcached:cache:70000", "memcached:a:1,b:2", "true")) {
            assertThatThrownBy(() -> Settings.DEFAULTS.withCache(place)).hasMessageContaining("HOST:PORT");
        }
    }
}
