package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Seeded values of every type, mostly at the edges where encodings go wrong. */
final class RandomValues {
    private static final List<String> CHARACTERS = List.of("\0", "\1", "\2", "a", "b", "é", "\uFFFD", "\uD83D\uDE00");

    private final Random random;

    RandomValues(long seed) {
        this.random = new Random(seed);
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private long integer() {
        long power = 1L << random.nextInt(64);
        return (random.nextBoolean() ? power : -power) + random.nextInt(3) - 1;
    }

    private String shortText() {
        return Stream.generate(() -> oneOf(CHARACTERS)).limit(random.nextInt(3)).collect(joining());
    }

    /** Many share a start that is longer than an index entry holds. */
    private String text() {
        return "x".repeat(oneOf(List.of(0, 0, 125, 126, 127, 128, 143, 144, 3_000))) + shortText();
    }

    Key key() {
        Key key = null;
        for (int depth = 1 + random.nextInt(3); depth > 0; depth--) {
            String kind = "K" + shortText();
            key = (random.nextBoolean() ? Key.of(kind, integer() | 1) : Key.of(kind, "n" + shortText()))
                    .withParent(key);
        }
        return key.inNamespace(oneOf(List.of("", "", "a", "ab")));
    }

    private Instant instant(long mostSeconds) {
        return Instant.ofEpochSecond(integer() % mostSeconds, oneOf(List.of(0, 1, 999, 1_000, 999_999_999)));
    }

    private double floating() {
        return oneOf(List.of(
                0.0,
                -0.0,
                Double.NaN,
                Double.POSITIVE_INFINITY,
                Double.NEGATIVE_INFINITY,
                Double.MIN_VALUE,
                -Double.MAX_VALUE,
                (double) integer(),
                random.nextGaussian()));
    }

    Object single() {
        OffsetDateTime time = instant(1L << 50).atOffset(ZoneOffset.ofHours(random.nextInt(5) - 2));
        return switch (random.nextInt(16)) {
            case 0 -> oneOf(Arrays.asList(null, true, false));
            case 1, 2 -> integer();
            case 3 -> floating();
            case 4, 5 -> text();
            case 6 -> Bytes.copyOf((text() + shortText()).getBytes(StandardCharsets.ISO_8859_1));
            case 7 -> new UUID(integer(), integer());
            case 8, 9 ->
                BigDecimal.valueOf(random.nextBoolean() ? integer() : 10L * random.nextInt(3), random.nextInt(7) - 3)
                        .pow(oneOf(List.of(1, 1, 21)));
            case 10 -> instant(Instant.MAX.getEpochSecond());
            case 11 ->
                oneOf(List.of(
                        time,
                        time.toLocalDate(),
                        time.toLocalTime(),
                        time.toLocalDateTime(),
                        time.toOffsetTime(),
                        time.atZoneSameInstant(ZoneId.of("Europe/Paris")),
                        Duration.ofSeconds(integer(), random.nextInt(2_000))));
            case 12 -> new GeoPoint(random.nextInt(5) - 2, random.nextInt(361) - 180);
            case 13 -> new User(shortText(), shortText(), oneOf(Arrays.asList(null, "1")), null);
            default -> key();
        };
    }

    /** A single value, a list, or an embedded entity of more such. */
    Object any(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0, 1 -> single();
            case 2 -> new Tagged(random.nextInt(20), single(), random.nextBoolean());
            case 3 -> embedded(depth);
            default ->
                Stream.generate(() -> random.nextBoolean() ? single() : embedded(depth))
                        .limit(random.nextInt(4))
                        .toList();
        };
    }

    private EmbeddedEntity embedded(int depth) {
        EmbeddedEntity.Builder builder =
                EmbeddedEntity.builder().key(oneOf(Arrays.asList(null, key(), Key.incomplete("E"))));
        for (int i = random.nextInt(3); i > 0; i--) {
            builder.set("p" + i, any(depth - 1), random.nextBoolean());
        }
        return builder.build();
    }
}
