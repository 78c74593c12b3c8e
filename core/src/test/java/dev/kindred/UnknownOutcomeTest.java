package dev.kindred;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.RollbackException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnknownOutcomeTest {
    @Entity(name = "Tally")
    static class Tally {
        @Id
        long id = 1;

        int count;
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, REQUEST, 0", "MYSQL, REPLY, 1", "POSTGRESQL, REQUEST, 0", "POSTGRESQL, REPLY, 1"})
    void aCommitThatIsCutOffIsNeitherRetriedNorCalledRolledBack(Backend backend, Relay.Cut cut, int stored)
            throws IOException {
        try (TestStore store = backend.create().direct();
                Relay relay = new Relay(store.url());
                EntityManagerFactory factory = Kindred.open(relay.url(), Tally.class)) {
            factory.runInTransaction(manager -> manager.persist(new Tally()));
            AtomicInteger runs = new AtomicInteger();
            relay.cutAt("COMMIT", cut);

            assertThatThrownBy(() -> Kindred.runInTransaction(factory, manager -> {
                        runs.incrementAndGet();
                        manager.find(Tally.class, 1L).count++;
                    }))
                    .isInstanceOf(PersistenceException.class)
                    .isNotInstanceOf(RollbackException.class)
                    .hasCauseInstanceOf(UnknownOutcomeException.class)
                    .matches(failure -> !Kindred.isConflict(failure));

            assertThat(runs).hasValue(1);
            int count = factory.callInTransaction(manager -> manager.find(Tally.class, 1L).count);
            assertThat(count).isEqualTo(stored);
        }
    }
}
