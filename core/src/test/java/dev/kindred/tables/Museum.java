package dev.kindred.tables;

import jakarta.persistence.*;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.PostLoad;
import jakarta.persistence.PostPersist;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

/** Classes with each sort of table and column, and data for them. */
final class Museum {
    static final List<Class<?>> CLASSES = List.of(
            Gallery.class,
            Exhibit.class,
            Painting.class,
            Fresco.class,
            Plaque.class,
            Topic.class,
            Guide.class,
            Ticket.class,
            DayTicket.class,
            Pass.class,
            Grant.class,
            Gift.class,
            Loan.class,
            Visit.class,
            Stamp.class,
            Sample.class);
    static final AtomicInteger CALLBACKS = new AtomicInteger();

    private Museum() {}

    enum Wing {
        EAST,
        WEST
    }

    @Embeddable
    record Address(String street, Integer floor) {}

    @Embeddable
    record Hours(String opens, int minutes) {}

    static class Reversed implements AttributeConverter<String, String> {
        @Override
        public String convertToDatabaseColumn(String text) {
            return text == null ? null : new StringBuilder(text).reverse().toString();
        }

        @Override
        public String convertToEntityAttribute(String text) {
            return convertToDatabaseColumn(text);
        }
    }

    @Entity(name = "Gallery")
    @SecondaryTable(name = "gallery_notes")
    static class Gallery {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Version
        int version;

        @Column(unique = true)
        String code;

        Address address;

        @Column(table = "gallery_notes")
        String notes;

        @OneToMany(mappedBy = "gallery", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Exhibit> exhibits = new ArrayList<>();

        @OneToMany(cascade = CascadeType.ALL, orphanRemoval = true)
        @OrderColumn
        List<Stamp> stamps = new ArrayList<>();

        @ElementCollection
        @OrderColumn
        List<String> rooms = new ArrayList<>();

        @ElementCollection
        Map<String, Address> exits = new HashMap<>();

        @ManyToOne
        Guide head;

        @PostLoad
        @PrePersist
        @PostPersist
        void count() {
            CALLBACKS.incrementAndGet();
        }
    }

    @Entity(name = "Stamp")
    static class Stamp {
        @Id
        long id;
    }

    @Entity(name = "Exhibit")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Exhibit {
        @Id
        @GeneratedValue
        Long id;

        String title;

        @ManyToOne
        Gallery gallery;

        @OneToOne(cascade = CascadeType.ALL, orphanRemoval = true)
        Plaque plaque;

        @ManyToMany
        Set<Topic> topics = new HashSet<>();
    }

    @Entity(name = "Painting")
    static class Painting extends Exhibit {
        int width;

        @ElementCollection
        List<String> colours = new ArrayList<>();
    }

    @Entity(name = "Fresco")
    static class Fresco extends Painting {
        String wall;
    }

    @Entity(name = "Plaque")
    static class Plaque {
        @Id
        UUID id;

        @Convert(converter = Reversed.class)
        String words;
    }

    @Entity(name = "Topic")
    static class Topic {
        @Id
        int id;

        @ManyToOne
        Topic broader;

        @OneToMany(mappedBy = "broader", cascade = CascadeType.ALL, orphanRemoval = true)
        Set<Topic> narrower = new HashSet<>();
    }

    @Entity(name = "Guide")
    static class Guide {
        @Id
        String name;

        @ManyToOne
        Guide mentor;

        @ManyToOne
        @JoinColumn(referencedColumnName = "code")
        Gallery favourite;
    }

    @Entity(name = "Ticket")
    abstract static class Ticket {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE)
        Long id;
    }

    @Entity(name = "DayTicket")
    static class DayTicket extends Ticket {
        LocalDate validOn;
    }

    @Entity(name = "Pass")
    static class Pass extends Ticket {
        Integer visits;
    }

    @Entity(name = "Funding")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    abstract static class Grant {
        @Id
        long id;

        @Column(precision = 12, scale = 3)
        BigDecimal amount;
    }

    @Entity(name = "Gift")
    static class Gift extends Grant {
        String donor;
    }

    @Entity(name = "Loan")
    static class Loan extends Grant {
        @ManyToOne
        Exhibit pledge;
    }

    @Embeddable
    record VisitId(String school, int round) {}

    @Entity(name = "Visit")
    static class Visit {
        @EmbeddedId
        VisitId id;

        @ManyToOne
        Visit earlier;
    }

    @Entity(name = "Sample")
    static class Sample {
        @Id
        long id;

        boolean flag;
        Float ratio;
        Character letter;
        Wing byOrdinal;

        @Enumerated(EnumType.STRING)
        Wing byName;

        Instant moment;
        LocalDateTime localMoment;
        LocalTime clock;
        OffsetDateTime offsetMoment;
        Duration span;
        java.util.Date legacy;

        @Lob
        @Column(length = 100_000)
        String essay;

        @Column(length = 300)
        byte[] octets;

        int[] numbers;

        @JdbcTypeCode(SqlTypes.JSON)
        Map<String, Integer> counts;

        @JdbcTypeCode(SqlTypes.JSON)
        Hours hours;
    }

    static void fill(EntityManager manager) {
        // Each topic's owner has a higher id, so that a table gives it later.
        Topic topic = null;
        for (int id = 4; id >= 0; id--) {
            Topic next = new Topic();
            next.id = id;
            next.broader = topic;
            if (topic != null) {
                topic.narrower.add(next);
            }
            manager.persist(next);
            topic = next;
        }
        Guide ann = new Guide();
        ann.name = "Ann";
        Guide bo = new Guide();
        bo.name = "B'ö|";
        manager.persist(ann);
        manager.persist(bo);
        ann.mentor = bo;
        bo.mentor = ann;
        for (int i = 0; i < 3; i++) {
            Gallery gallery = new Gallery();
            gallery.code = "g" + i;
            gallery.head = ann;
            if (i > 0) {
                gallery.address = new Address("Quay", i);
                gallery.notes = "damp";
                gallery.rooms.addAll(List.of("z", "a", "z"));
                gallery.exits.put("fire", new Address("Lane", null));
                for (int j = 2; j > 0; j--) {
                    Stamp stamp = new Stamp();
                    stamp.id = 10L * i + j;
                    gallery.stamps.add(stamp);
                }
                Painting painting = new Painting();
                painting.width = 40;
                painting.colours.addAll(List.of("red", "blue", "red"));
                Fresco fresco = new Fresco();
                fresco.wall = "north";
                for (Exhibit exhibit : List.of(new Exhibit(), painting, fresco)) {
                    exhibit.title = exhibit.getClass().getSimpleName() + i;
                    exhibit.gallery = gallery;
                    exhibit.topics.add(topic);
                    gallery.exhibits.add(exhibit);
                }
                painting.plaque = new Plaque();
                painting.plaque.id = new UUID(0x11111111_1111_4111L, 0x8000_0000_0000_0000L + i);
                painting.plaque.words = "oil";
            }
            manager.persist(gallery);
            ann.favourite = gallery;
        }
        DayTicket day = new DayTicket();
        day.validOn = LocalDate.of(2020, 2, 29);
        manager.persist(day);
        manager.persist(new Pass());
        Gift gift = new Gift();
        gift.id = -1;
        gift.amount = new BigDecimal("12.345");
        manager.persist(gift);
        Loan loan = new Loan();
        loan.id = 2;
        loan.pledge = ann.favourite.exhibits.get(2);
        manager.persist(loan);
        Visit first = new Visit();
        first.id = new VisitId("a|b", 1);
        manager.persist(first);
        Visit second = new Visit();
        second.id = new VisitId("a", 2);
        second.earlier = first;
        manager.persist(second);
        manager.persist(new Sample());
        Sample sample = new Sample();
        sample.id = 1;
        sample.flag = true;
        sample.ratio = 0.25f;
        sample.letter = 'é';
        sample.byOrdinal = Wing.WEST;
        sample.byName = Wing.EAST;
        sample.moment = Instant.parse("2021-03-04T05:06:07.123456Z");
        sample.localMoment = LocalDateTime.parse("1999-12-31T23:59:59.5");
        sample.clock = LocalTime.of(1, 2, 3);
        sample.offsetMoment = sample.moment.atOffset(ZoneOffset.UTC);
        sample.span = Duration.ofMillis(1_500);
        sample.legacy = java.util.Date.from(Instant.ofEpochSecond(86_400));
        sample.essay = "long ".repeat(5_000);
        sample.octets = new byte[] {0, -1, 39};
        sample.numbers = new int[] {3, 1};
        sample.counts = Map.of("a", 1);
        sample.hours = new Hours("nine", 480);
        manager.persist(sample);
        manager.flush();
        ann.favourite.notes = "dry";
    }
}
