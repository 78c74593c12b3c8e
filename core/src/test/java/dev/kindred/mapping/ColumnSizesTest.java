package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.Lob;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PersistenceConfiguration;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.Array;
import org.hibernate.annotations.FractionalSeconds;
import org.hibernate.annotations.TimeZoneStorage;
import org.hibernate.annotations.TimeZoneStorageType;
import org.hibernate.exception.DataException;
import org.junit.jupiter.api.Test;

/** A stated length, precision or scale does to the values that change what it does in a database. */
class ColumnSizesTest {
    private static final String LONG = "x".repeat(256);

    @Embeddable
    static class Price {
        @Column(length = 3)
        String currency;

        @Column(precision = 6, scale = 2)
        BigDecimal amount;

        Price() {}

        Price(String currency, String amount) {
            this.currency = currency;
            this.amount = new BigDecimal(amount);
        }

        @Override
        public String toString() {
            return amount + " " + currency;
        }
    }

    @MappedSuperclass
    static class Labelled {
        @Column(length = 2)
        String label;
    }

    @Entity(name = "Item")
    @AttributeOverride(name = "label", column = @Column(length = 4))
    static class Item extends Labelled {
        @Id
        long id;

        @Column(length = 5)
        String code;

        @Column(length = 255)
        String stated;

        @Column(length = 2)
        byte[] bytes;

        @Column(length = 2)
        @Enumerated(EnumType.STRING)
        DayOfWeek weekday = DayOfWeek.MONDAY;

        @Lob
        @Column(length = 2)
        String lob = "longer";

        @Column(precision = 5, scale = 2)
        BigDecimal tax;

        @Column(scale = 2)
        BigDecimal scaled;

        @Column(precision = 3)
        BigDecimal whole;

        @Column(precision = 3)
        BigInteger count;

        @Column(precision = 2)
        int plain = 12_345;

        @Column(columnDefinition = "VARCHAR(3)", length = 1)
        String defined;

        @Column(columnDefinition = "decimal(4, 1)")
        Double real;

        @Column(columnDefinition = "numeric(4,2)")
        Float single;

        @Column(columnDefinition = "smallint")
        Long small;

        @Column(columnDefinition = "enum('a', 'b')")
        String choice;

        @Column(secondPrecision = 0)
        LocalDateTime dateTime;

        @Column(secondPrecision = 3)
        Instant instant;

        @FractionalSeconds(1)
        LocalTime time;

        @Column(columnDefinition = "timestamp(2)")
        Timestamp timestamp;

        @TimeZoneStorage(TimeZoneStorageType.NORMALIZE_UTC)
        OffsetDateTime utc;

        @TimeZoneStorage(TimeZoneStorageType.NORMALIZE)
        ZonedDateTime local;

        @Array(length = 2)
        @Column(length = 2)
        String[] words;

        Price price;

        @AttributeOverride(name = "currency", column = @Column(name = "cost_currency", length = 255))
        @AttributeOverride(name = "amount", column = @Column(name = "cost_amount", precision = 6, scale = 3))
        Price cost;

        @ElementCollection
        @Column(length = 3)
        List<String> tags = new ArrayList<>();

        @ElementCollection
        @AttributeOverride(name = "amount", column = @Column(precision = 4, scale = 1))
        List<Price> prices = new ArrayList<>();

        @ElementCollection
        @MapKeyColumn(length = 2)
        @Column(precision = 4, scale = 1)
        Map<String, BigDecimal> rates = new HashMap<>();

        @OneToMany
        @JoinColumn
        @MapKeyColumn(length = 2)
        Map<String, Coded> parts = new HashMap<>();

        Object[] values() {
            return new Object[] {
                label, code, stated, bytes, weekday, lob, tax, scaled, whole, count, plain, defined, real, single,
                small, choice, dateTime, instant, time, timestamp, utc, local, words, price, cost, tags, prices, rates
            };
        }
    }

    @Entity(name = "Coded")
    static class Coded {
        @Id
        @Column(length = 2)
        String id = "a";
    }

    @Embeddable
    record Pair(
            @Column(length = 2) String a,
            @Column(precision = 5, scale = 2) BigDecimal b) {}

    @Entity(name = "Paired")
    static class Paired {
        @EmbeddedId
        Pair id;
    }

    private static final List<Class<?>> CLASSES = List.of(Item.class, Coded.class, Paired.class);

    private static final List<Consumer<Item>> FITTING = List.of(
            item -> {
                item.label = "four";
                item.code = "12345";
                item.stated = LONG.substring(1);
                item.bytes = new byte[2];
                item.defined = "abc";
                item.choice = "b";
                item.small = -32_768L;
                item.count = BigInteger.valueOf(-999);
                item.words = new String[] {"ab", null};
            },
            item -> {
                item.tax = new BigDecimal("0.825000");
                item.scaled = new BigDecimal("-1.005");
                item.whole = new BigDecimal("2.5");
                item.real = 0.25;
                item.single = 0.825f;
            },
            item -> item.tax = new BigDecimal("-999.994"),
            item -> item.tax = BigDecimal.TEN,
            item -> item.tax = new BigDecimal("1E-40"),
            item -> {
                item.dateTime = LocalDateTime.parse("2020-12-31T23:59:59.5");
                item.instant = Instant.parse("1969-01-01T00:00:00.1234Z");
                item.time = LocalTime.parse("10:00:00.25");
                item.timestamp = Timestamp.valueOf("2020-01-01 00:00:00.126");
                item.utc = OffsetDateTime.parse("2020-01-02T03:04:05+05:30");
                item.local = ZonedDateTime.parse("2020-10-25T02:30:00+01:00[Europe/Warsaw]");
            },
            item -> item.time = LocalTime.parse("23:59:59.99"),
            item -> {
                item.price = new Price("EUR", "1.0055");
                item.cost = new Price("euros", "1.0055");
                item.tags.add("abc");
                item.prices.add(new Price("USD", "1.25"));
                item.rates.put("ab", new BigDecimal("1.25"));
            });

    private static final List<Consumer<Item>> TOO_LARGE = List.of(
            item -> item.label = "five!",
            item -> item.code = "123456",
            item -> item.stated = LONG,
            item -> item.bytes = new byte[3],
            item -> item.tax = new BigDecimal("999.995"),
            item -> item.tax = new BigDecimal("-1E+30"),
            item -> item.count = BigInteger.valueOf(1000),
            item -> item.defined = "abcd",
            item -> item.real = 1000.0,
            item -> item.real = Double.NaN,
            item -> item.small = 32_768L,
            item -> item.choice = "c",
            item -> item.words = new String[] {"abc"},
            item -> item.words = new String[3],
            item -> item.price = new Price("euro", "1"),
            item -> item.cost = new Price(LONG, "1"),
            item -> item.cost = new Price("EUR", "1000"),
            item -> item.tags.add("abcd"),
            item -> item.prices.add(new Price("euro", "1")),
            item -> item.prices.add(new Price("EUR", "1000")),
            item -> item.rates.put("abc", BigDecimal.ONE));

    private static Item item(long id, Consumer<Item> change) {
        Item item = new Item();
        item.id = id;
        change.accept(item);
        return item;
    }

    @Test
    void valuesAreRoundedOrRefusedAsInADatabase() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            SessionFactory sessions = story.factory().unwrap(SessionFactory.class);
            story.step(em -> em.persist(item(0, item -> {})));
            for (int i = 0; i < FITTING.size(); i++) {
                long id = 2L * i + 1;
                Consumer<Item> change = FITTING.get(i);
                story.step(em -> em.persist(item(id, change)));
                sessions.inStatelessTransaction(session -> session.insert(item(id + 1, change)));
                story.step(em -> change.accept(em.find(Item.class, 0L)));
                story.step(em -> List.of(0L, id, id + 1)
                        .forEach(each -> story.see(em.find(Item.class, each).values())));
            }
            for (Consumer<Item> change : TOO_LARGE) {
                story.fails(DataException.class, em -> em.persist(item(-1, change)));
                story.fails(DataException.class, em -> change.accept(em.find(Item.class, 0L)));
                story.fails(
                        DataException.class,
                        em -> sessions.inStatelessTransaction(session -> session.update(item(0, change))));
            }
            story.step(
                    em -> em.createQuery("update Item set tax = 2.345, price.amount = price.amount / 3, dateTime = :at")
                            .setParameter("at", LocalDateTime.parse("2020-01-01T00:00:00.7"))
                            .executeUpdate());
            for (String change : List.of("code = code || '6'", "tax = tax * 1000", "price.currency = 'euro'")) {
                story.fails(
                        DataException.class,
                        em -> em.createQuery("update Item set " + change).executeUpdate());
            }
            story.fails(DataException.class, em -> {
                Coded coded = new Coded();
                coded.id = "abc";
                em.persist(coded);
            });
            story.fails(DataException.class, em -> {
                Paired paired = new Paired();
                paired.id = new Pair("abc", BigDecimal.ONE);
                em.persist(paired);
            });
            story.step(em -> {
                Paired paired = new Paired();
                paired.id = new Pair("ab", new BigDecimal("1.50"));
                em.persist(paired);
            });
            story.step(
                    em -> story.see(em.createQuery("from Paired", Paired.class).getSingleResult().id));
            story.fails(DataException.class, em -> {
                Coded part = new Coded();
                em.persist(part);
                em.find(Item.class, 0L).parts.put("abc", part);
            });
            story.step(em -> story.see(em.find(Item.class, 0L).values()));
        });
    }

    @Entity(name = "Note")
    static class Unsized {
        @Id
        long id;

        @Column(nullable = false)
        String text = LONG;

        BigDecimal total = new BigDecimal("1.23456");
        int views;
        Loose price = new Loose();

        @ElementCollection
        List<String> tags = new ArrayList<>(List.of(LONG));

        @ElementCollection
        List<Loose> prices = new ArrayList<>(List.of(new Loose()));
    }

    @Embeddable
    static class Loose {
        String currency = "euros";
        BigDecimal amount = new BigDecimal("1.23456");
    }

    @Entity(name = "Note")
    static class Sized {
        @Id
        long id;

        @Column(length = 3)
        String text;

        @Column(precision = 4, scale = 2)
        BigDecimal total;

        int views;
        Price price;

        @ElementCollection
        @Column(length = 3)
        List<String> tags;

        @ElementCollection
        List<Price> prices;
    }

    @Test
    void valuesThatAreOlderThanTheSizeStay() {
        String url = "kindred:mem:" + UUID.randomUUID();
        try (EntityManagerFactory before = Kindred.open(url, Unsized.class);
                EntityManagerFactory after = Kindred.open(url, Sized.class)) {
            before.runInTransaction(em -> em.persist(new Unsized()));
            after.runInTransaction(em -> {
                Sized note = em.find(Sized.class, 0L);
                note.views++;
                note.price.amount = new BigDecimal("2.005");
                note.tags.add("new");
                note.prices.get(0).amount = new BigDecimal("3.005");
            });
            after.runInTransaction(em ->
                    em.createQuery("update Note set text = text, views = 5").executeUpdate());
            Sized detached = after.callInTransaction(em ->
                    em.createQuery("from Note n join fetch n.tags", Sized.class).getSingleResult());
            detached.prices = new ArrayList<>(List.of(new Price("EUR", "3.005")));
            assertThat(stored(after))
                    .containsExactly(LONG, "1.23456", "2.01 euros", List.of(LONG, "new"), "[3.01 euros]");

            after.runInTransaction(em -> em.merge(detached));
            assertThat(stored(after))
                    .containsExactly(LONG, "1.23456", "2.01 euros", List.of(LONG, "new"), "[3.01 EUR]");
            assertThatThrownBy(() -> after.runInTransaction(em -> em.find(Sized.class, 0L).text += "y"))
                    .hasStackTraceContaining("The value for Note.text has 257 characters, and its column holds 3.");
        }
    }

    private static List<Object> stored(EntityManagerFactory factory) {
        return factory.callInTransaction(em -> {
            Sized note = em.find(Sized.class, 0L);
            return List.of(note.text, "" + note.total, "" + note.price, List.copyOf(note.tags), "" + note.prices);
        });
    }

    @Test
    void aRoundedValueIsNoConflictForTheEntityManagerThatWroteIt() {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:" + UUID.randomUUID(), Sized.class);
                var em = factory.createEntityManager()) {
            Sized note = new Sized();
            note.prices = new ArrayList<>();
            for (String amount : List.of("1.005", "2.005", "3.005")) {
                em.getTransaction().begin();
                note.total = new BigDecimal(amount);
                note.prices.add(new Price("EUR", amount));
                em.persist(note);
                em.getTransaction().commit();
                factory.runInTransaction(other -> other.find(Sized.class, 0L).views++);
            }
            em.refresh(note);
            assertThat(note.total + " " + note.prices).isEqualTo("3.01 [1.01 EUR, 2.01 EUR, 3.01 EUR]");
        }
    }

    @Test
    void ormXmlStatesSizesAndDefaultsToo() {
        try (EntityManagerFactory factory = new PersistenceConfiguration("sizes")
                .provider("dev.kindred.KindredPersistenceProvider")
                .property("kindred.url", "kindred:mem:" + UUID.randomUUID())
                .mappingFile("mapping/sizes.xml")
                .createEntityManagerFactory()) {
            Unsized note = new Unsized();
            assertThatThrownBy(() -> factory.runInTransaction(em -> em.persist(note)))
                    .hasStackTraceContaining("Note.text has 256 characters, and its column holds 10");
            note.text = "short";
            factory.runInTransaction(em -> em.persist(note));
            Unsized read = factory.callInTransaction(em -> em.find(Unsized.class, 0L));
            assertThat(read.total + " " + read.price.amount + " " + read.views).isEqualTo("1.2 1.235 7");
        }
    }
}
