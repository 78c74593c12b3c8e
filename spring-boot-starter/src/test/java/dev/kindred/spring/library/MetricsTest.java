package dev.kindred.spring.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Threads;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;

class MetricsTest extends StockedLibrary {
    @Autowired
    MeterRegistry registry;

    private double count(String name) {
        return registry.get("kindred." + name).functionCounter().count();
    }

    private double rise(String name, Runnable work) {
        double before = count(name);
        work.run();
        return count(name) - before;
    }

    @Test
    void countsCommitsAndConflicts() {
        assertThat(rise("commits", () -> books.thicken(Book.Genre.NOVEL, 1))).isEqualTo(1);
        assertThat(rise("commits", books::findAll)).isZero();
        Runnable clash = () -> transaction.executeWithoutResult(status -> {
            books.findByTitle("Coast").pageCount = 1;
            books.flush();
            CompletableFuture.runAsync(() -> books.thicken(Book.Genre.NOVEL, 1)).join();
        });
        assertThat(rise(
                        "conflicts",
                        () -> assertThatThrownBy(clash::run).isInstanceOf(OptimisticLockingFailureException.class)))
                .isEqualTo(1);
    }

    @Test
    void countsWhatQueriesRead() {
        Runnable counting = () -> books.countByGenre(Book.Genre.NOVEL);
        assertThat(rise("queries", counting)).isEqualTo(1);
        assertThat(rise("entries.read", counting)).isEqualTo(3);
        assertThat(rise("entities.read", counting)).isZero();
        assertThat(rise("entities.read", () -> books.findByImprintCity("Oslo"))).isEqualTo(2);
        assertThat(rise(
                        "queries.unindexed",
                        () -> books.findByGenre(
                                Book.Genre.NOVEL, Sort.by("pageCount").descending(), Limit.of(1))))
                .isZero();
        assertThat(rise(
                        "queries.unindexed",
                        () -> books.findByGenre(Book.Genre.NOVEL, Sort.by("imprint.city"), Limit.of(1))))
                .isEqualTo(1);
    }

    @Test
    void timesWaitsForLocks() {
        double before = registry.get("kindred.locks.waits").functionTimer().count();
        transaction
                .execute(status -> {
                    books.findLockedByTitle("Coast");
                    CompletableFuture<?> waiter = CompletableFuture.runAsync(() -> books.thicken(Book.Genre.NOVEL, 1));
                    Threads.await(
                            () -> registry.get("kindred.locks.waiting").gauge().value() == 1);
                    return waiter;
                })
                .join();

        assertThat(registry.get("kindred.locks.waits").functionTimer().count()).isEqualTo(before + 1);
        assertThat(registry.get("kindred.locks.waits").functionTimer().totalTime(TimeUnit.NANOSECONDS))
                .isPositive();
    }
}
