package dev.kindred.datastore.proofs;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.User;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** A value of every type. The fixture of format 1 holds these, so add to the end only for a later format. */
final class Samples {
    private static final OffsetDateTime TIME = OffsetDateTime.parse("2024-02-29T13:14:15.123456789+05:30");

    static final List<Object> VALUES = Collections.unmodifiableList(Arrays.asList(
            null,
            true,
            Long.MIN_VALUE,
            -1.5,
            "naïve \0 😀",
            "long ".repeat(2_000),
            Bytes.copyOf(new byte[] {0, 1, -1}),
            Key.of("Post", "name").child("Comment", -7).inNamespace("other"),
            new BigDecimal("-12.3400"),
            TIME.toInstant(),
            TIME.toLocalDate(),
            TIME.toLocalTime(),
            TIME.toLocalDateTime(),
            TIME.toOffsetTime(),
            TIME,
            TIME.atZoneSameInstant(ZoneId.of("Europe/Paris")),
            Duration.ofSeconds(-90, 5),
            new UUID(1, -2),
            new GeoPoint(48.5, -2.25),
            new User("user@example.com", "example.com", "42", null),
            new Tagged(2, "link", false),
            EmbeddedEntity.builder()
                    .key(Key.of("Inner", 1))
                    .set("a", List.of(1, 2))
                    .setUnindexed("b", "x")
                    .build(),
            Arrays.asList(1L, null, "two"),
            List.of()));

    private Samples() {}
}
