package dev.kindred.appengine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.BeginTransactionRequest;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import org.junit.jupiter.api.Test;

class OpenTransactionsTest {
    @Test
    void anIdleTransactionExpiresAndABusyOneDoesNot() {
        BeginTransactionRequest request =
                BeginTransactionRequest.newBuilder().setApp("app").build();
        try (Datastore datastore = Backend.MEMORY.create().open();
                OpenTransactions transactions = new OpenTransactions(datastore)) {
            long idle = transactions.begin(request).getHandle();
            long busy = transactions.begin(request).getHandle();
            transactions.within(
                    idle, store -> store.put(Entity.builder(Key.of("Idle", 1)).build()));
            for (int i = 0; i < 7; i++) {
                transactions.within(
                        busy,
                        store -> store.put(Entity.builder(Key.of("Busy", 1)).build()));
                transactions.sweep();
            }
            transactions.commit(busy);

            assertThatThrownBy(() -> transactions.commit(idle))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("expired");
            assertThat(datastore.list(Query.anyKind())).extracting(Entity::key).containsExactly(Key.of("Busy", 1));
        }
    }
}
