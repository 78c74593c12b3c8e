package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.Temporal;
import jakarta.persistence.TemporalType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.hibernate.annotations.CreationTimestamp;
import org.hibernate.annotations.UpdateTimestamp;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every basic type comes back as it went in. */
@SuppressWarnings({"deprecation", "JavaUtilDate"}) // the old date types are under test
class BasicTypesTest {
    enum Colour {
        RED,
        GREEN
    }

    record Money(long cents) implements Serializable {}

    static class MoneyAsText implements AttributeConverter<Money, String> {
        @Override
        public String convertToDatabaseColumn(Money money) {
            return money == null ? "none" : money.cents() + "c";
        }

        @Override
        public Money convertToEntityAttribute(String text) {
            return text.equals("none") ? null : new Money(Long.parseLong(text.replace("c", "")));
        }
    }

    @Entity(name = "Sample")
    static class Sample {
        @Id
        long id;

        boolean flag = true;
        byte tiny = -128;
        short small = 32767;
        int whole = Integer.MIN_VALUE;
        long big = Long.MAX_VALUE;
        float single = 0.1f;
        double real = -Double.MIN_VALUE;
        char letter = 'é';
        Integer absent;

        @Column(name = "`words`")
        String text = "naïve \0 😀";

        BigDecimal decimal = new BigDecimal("1234567890123456789012345678901234567890.1000");
        BigInteger huge = BigInteger.TWO.pow(200);
        UUID uuid = new UUID(-1, 2);
        byte[] bytes = {0, 1, -1};
        char[] chars = {'a', 'b'};
        int[] numbers = {3, 1, 2};
        List<String> words2 = new ArrayList<>(List.of("b", "a"));

        @Lob
        String longText = "x".repeat(300_000);

        @Lob
        byte[] longBytes = new byte[100_000];

        Colour ordinal = Colour.GREEN;

        @Enumerated(EnumType.STRING)
        Colour named = Colour.RED;

        Instant instant = Instant.ofEpochSecond(-5, 123_456_789);
        LocalDate date = LocalDate.of(1, 2, 3);
        LocalTime time = LocalTime.of(23, 59, 59, 1);
        LocalDateTime dateTime = LocalDateTime.of(9999, 12, 31, 1, 2, 3, 4);
        OffsetTime offsetTime = OffsetTime.of(1, 2, 3, 4, ZoneOffset.ofHours(-7));
        OffsetDateTime offsetDateTime = OffsetDateTime.parse("2020-01-02T03:04:05+05:30");
        ZonedDateTime zoned = ZonedDateTime.parse("2020-10-25T02:30:00+01:00[Europe/Warsaw]");
        Duration duration = Duration.ofSeconds(-3, 7);
        Year year = Year.of(1999);
        ZoneId zone = ZoneId.of("Asia/Tokyo");
        Date utilDate = new Date(1_234_567_890_123L);

        @Temporal(TemporalType.DATE)
        Date day = java.sql.Date.valueOf("2001-02-03");

        Time sqlTime = Time.valueOf("04:05:06");
        Timestamp timestamp = Timestamp.valueOf("2001-02-03 04:05:06.123456789");
        Calendar calendar = new GregorianCalendar(2001, Calendar.MARCH, 4, 5, 6, 7);
        Locale locale = Locale.CANADA_FRENCH;
        Currency currency = Currency.getInstance("PLN");
        Class<?> type = String.class;
        Money serialized = new Money(5);

        @Convert(converter = MoneyAsText.class)
        Money converted = new Money(7);

        @Convert(converter = MoneyAsText.class)
        Money convertedNull;

        Key key = Key.of("Other", 1).child("Thing", "a");

        @CreationTimestamp
        Instant created;

        @UpdateTimestamp
        Instant updated;
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void comeBackExactly(Backend backend) {
        try (TestStore store = backend.create();
                EntityManagerFactory factory = Scenario.kindred(store, List.of(Sample.class))) {
            Sample written = new Sample();
            factory.runInTransaction(em -> em.persist(written));
            Sample read = factory.callInTransaction(em -> em.find(Sample.class, 0L));
            assertThat(read)
                    .usingRecursiveComparison()
                    .withEqualsForType((a, b) -> a.getTime() == b.getTime(), Date.class)
                    .withEqualsForType((a, b) -> a.compareTo(b) == 0, Calendar.class)
                    .isEqualTo(written);
            assertThat(read.timestamp.getNanos()).isEqualTo(123_456_789);
            assertThat(read.created).isNotNull();

            factory.runInTransaction(em -> em.find(Sample.class, 0L).bytes[0] = 9);
            Sample changed = factory.callInTransaction(em -> em.find(Sample.class, 0L));
            assertThat(changed.bytes).containsExactly(9, 1, -1);
            assertThat(changed.created).isEqualTo(read.created);
            assertThat(changed.updated).isAfter(read.updated);

            dev.kindred.datastore.Entity stored = factory.unwrap(Datastore.class)
                    .first(dev.kindred.datastore.Query.kind("Sample"))
                    .orElseThrow();
            assertThat(stored.properties())
                    .containsEntry("words", written.text)
                    .containsEntry("ordinal", 1L)
                    .containsEntry("named", "RED")
                    .containsEntry("convertedNull", "none");
            assertThat(stored.isIndexed("longText")).isFalse();
        }
    }
}
