package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TypedGettersTest {
    @Test
    void readStoredValuesAsTheirOwnTypeOnly(@TempDir Path directory) {
        Key key = Key.of("Parcel", 1);
        Instant sent = Instant.parse("2020-02-29T10:15:30Z");
        EmbeddedEntity address = EmbeddedEntity.builder().set("city", "Oslo").build();
        try (Datastore datastore = Datastore.open("jdbc:h2:" + directory.resolve("data"))) {
            datastore.put(Entity.builder(key)
                    .set("weight", 1.5)
                    .set("price", new BigDecimal("19.90"))
                    .set("sent", sent)
                    .set("address", address)
                    .build());

            Entity parcel = datastore.get(key).orElseThrow();

            assertThat(parcel.getDouble("weight")).isEqualTo(1.5);
            assertThat(parcel.getDecimal("price")).isEqualTo(new BigDecimal("19.90"));
            assertThat(parcel.getInstant("sent")).isEqualTo(sent);
            assertThat(parcel.getEmbedded("address")).isEqualTo(address);
            assertThat(parcel.getDouble("missing")).isNull();
            assertThatThrownBy(() -> parcel.getInstant("weight"))
                    .isInstanceOf(DatastoreException.class)
                    .hasMessageContaining("'weight'")
                    .hasMessageContaining("holds a Double");
        }
    }
}
