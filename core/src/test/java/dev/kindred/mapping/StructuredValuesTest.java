package dev.kindred.mapping;

import static dev.kindred.mapping.TypeSamples.content;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.MappedSuperclass;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Reader;
import java.io.Serializable;
import java.io.StringReader;
import java.sql.Blob;
import java.sql.Clob;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.rowset.serial.SerialBlob;
import org.hibernate.Hibernate;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.Test;

/** Values with parts: JSON, XML, arrays, converted and serialized objects, and LOBs. */
class StructuredValuesTest {
    @Embeddable
    static class Size {
        @Column(name = "caption")
        String label;

        LocalDate since;
        Integer width;

        static Size of(String label, Integer width) {
            Size size = new Size();
            size.label = label;
            size.width = width;
            size.since = width == null ? null : LocalDate.ofEpochDay(width);
            return size;
        }

        @Override
        public String toString() {
            return label + "/" + since + "/" + width;
        }
    }

    @Embeddable
    static class Parcel {
        Size inner;
        List<String> marks;

        @Override
        public String toString() {
            return inner + " " + marks;
        }
    }

    /** No record, since Hibernate takes those for immutable. */
    public static class Pojo {
        public String name;
        public List<Integer> numbers;

        public Pojo() {}

        Pojo(String name, List<Integer> numbers) {
            this.name = name;
            this.numbers = numbers;
        }

        @Override
        public String toString() {
            return name + numbers;
        }
    }

    @SuppressWarnings("serial")
    static class Serial implements Serializable {
        final List<String> words;

        Serial(List<String> words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words.toString();
        }
    }

    static class Joined implements AttributeConverter<List<String>, String> {
        @Override
        public String convertToDatabaseColumn(List<String> words) {
            return words == null ? null : String.join(",", words);
        }

        @Override
        public List<String> convertToEntityAttribute(String text) {
            return text == null ? null : new ArrayList<>(List.of(text.split(",")));
        }
    }

    static class AsArray implements AttributeConverter<Serial, String[]> {
        @Override
        public String[] convertToDatabaseColumn(Serial serial) {
            return serial == null ? null : serial.words.toArray(String[]::new);
        }

        @Override
        public Serial convertToEntityAttribute(String[] words) {
            return words == null ? null : new Serial(new ArrayList<>(Arrays.asList(words)));
        }
    }

    static class AsCodePoints implements AttributeConverter<String, int[]> {
        @Override
        public int[] convertToDatabaseColumn(String text) {
            return text == null ? null : text.codePoints().toArray();
        }

        @Override
        public String convertToEntityAttribute(int[] points) {
            return points == null ? null : new String(points, 0, points.length);
        }
    }

    /** Hibernate sees no change inside a record. */
    public record Counts(List<Integer> all) {}

    @Embeddable
    static class Tally {
        @JdbcTypeCode(SqlTypes.JSON)
        Counts counts = new Counts(new ArrayList<>());
    }

    @MappedSuperclass
    static class Generic<T> {
        T argument;
    }

    @Entity(name = "Box")
    static class Box extends Generic<LocalDate> {
        @Id
        long id;

        @JdbcTypeCode(SqlTypes.JSON)
        Size json = Size.of("big", 7);

        @JdbcTypeCode(SqlTypes.JSON)
        Size blank = Size.of(null, null);

        @JdbcTypeCode(SqlTypes.JSON)
        Size absent;

        @JdbcTypeCode(SqlTypes.JSON)
        Parcel nested = new Parcel();

        @JdbcTypeCode(SqlTypes.JSON_ARRAY)
        List<Size> sizes = new ArrayList<>(List.of(Size.of("a\"", 1), Size.of(null, 2)));

        @JdbcTypeCode(SqlTypes.JSON)
        Map<String, Object> map = new HashMap<>(Map.of("a", new ArrayList<>(List.of(1, "b"))));

        @JdbcTypeCode(SqlTypes.JSON)
        List<Pojo> pojos = new ArrayList<>(List.of(new Pojo("p", List.of(1))));

        @JdbcTypeCode(SqlTypes.JSON)
        List<String> strings = new ArrayList<>(List.of("s"));

        @JdbcTypeCode(SqlTypes.JSON)
        Pojo pojo = new Pojo("q", new ArrayList<>());

        @JdbcTypeCode(SqlTypes.JSON)
        String text = "{\"a\":1}";

        @JdbcTypeCode(SqlTypes.SQLXML)
        Map<String, String> xml = new HashMap<>(Map.of("k", "<v>"));

        @Convert(converter = Joined.class)
        List<String> joined = new ArrayList<>(List.of("a", "b"));

        Tally tally = new Tally();
        Serial serial = new Serial(new ArrayList<>(List.of("a")));
        Set<Integer> numbers = new LinkedHashSet<>(List.of(2));
        SortedSet<String> sorted = new TreeSet<>(List.of("b", "a"));
        DayOfWeek[] days = {DayOfWeek.FRIDAY, null};

        @Enumerated(EnumType.STRING)
        List<DayOfWeek> named = new ArrayList<>(List.of(DayOfWeek.MONDAY));

        byte[][] chunks = {{1, 2}, {}};

        @ElementCollection
        @JdbcTypeCode(SqlTypes.JSON)
        List<Pojo> elements = new ArrayList<>(List.of(new Pojo("e", List.of(3))));

        Box() {
            argument = LocalDate.EPOCH;
            nested.inner = Size.of("in", 1);
            nested.marks = new ArrayList<>(List.of("m"));
        }

        void changeInPlace() {
            json.width = 8;
            nested.marks.add("n");
            sizes.get(1).label = "changed";
            map.put("c", true);
            pojos.add(new Pojo(null, null));
            strings.clear();
            pojo.numbers.add(4);
            xml.put("k", "w");
            joined.add("c");
            serial.words.add("b");
            numbers.add(3);
            tally.counts.all.add(1);
            days[1] = DayOfWeek.SUNDAY;
            named.add(DayOfWeek.SUNDAY);
            chunks[0][0] = 9;
        }

        String[] values() {
            return Stream.of(
                            argument,
                            json,
                            blank,
                            absent,
                            nested,
                            sizes,
                            map,
                            pojos,
                            strings,
                            pojo,
                            text,
                            xml,
                            joined,
                            serial,
                            tally.counts,
                            numbers,
                            sorted,
                            days,
                            named,
                            chunks,
                            elements)
                    .map(value -> String.valueOf(content(value)))
                    .toArray(String[]::new);
        }
    }

    @Test
    void comeBackEqualAfterEachChange() {
        Scenario.agree(Backend.MEMORY, List.of(Box.class), story -> {
            story.step(em -> em.persist(new Box()));
            story.step(em -> {
                Box box = em.find(Box.class, 0L);
                assertThat(box.values()).containsExactly(new Box().values());
                box.changeInPlace();
            });
            story.step(em -> {
                Box box = em.find(Box.class, 0L);
                Stream.of(box.values()).forEach(story::see);
                box.json.width = 0;
                em.refresh(box);
                Stream.of(box.values()).forEach(story::see);
                em.merge(new Box());
            });
            story.step(em -> assertThat(em.find(Box.class, 0L).values()).containsExactly(new Box().values()));
        });
    }

    @Entity(name = "Converted")
    static class Converted {
        @Id
        long id;

        @Convert(converter = AsArray.class)
        Serial words = new Serial(Arrays.asList("a,\"b\"}", null, null, "null", "", "\\"));

        @Convert(converter = AsCodePoints.class)
        String points = "abc";
    }

    @Test
    void aConverterMayGiveAnArray() {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:" + UUID.randomUUID(), Converted.class)) {
            factory.runInTransaction(em -> em.persist(new Converted()));
            Converted read = factory.callInTransaction(em -> em.find(Converted.class, 0L));
            assertThat(read).usingRecursiveComparison().isEqualTo(new Converted());
        }
    }

    @Embeddable
    public static class Open {
        public String label;
    }

    @Embeddable
    public static class Renamed {
        @Column(name = "caption")
        public String label = "new";
    }

    @Entity(name = "Rack")
    static class Rack {
        @Id
        long id = 1;

        @JdbcTypeCode(SqlTypes.JSON_ARRAY)
        List<Open> all = List.of(new Open());

        @JdbcTypeCode(SqlTypes.JSON_ARRAY)
        List<Renamed> renamed = List.of(new Renamed());
    }

    @Test
    void sqlFindsThePartsOfEmbeddablesInAnArrayByTheirColumns() {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:" + UUID.randomUUID(), Rack.class)) {
            factory.runInTransaction(em -> em.persist(new Rack()));
            factory.runInTransaction(em -> assertThat(
                            em.createQuery("select e.label from Rack r join lateral unnest(r.renamed) e", String.class)
                                    .getResultList())
                    .containsExactly("new"));
            Datastore datastore = factory.unwrap(Datastore.class);
            datastore.put(datastore.get(Key.of("Rack", 1)).orElseThrow().toBuilder()
                    .set("renamed", List.of("{\"label\":\"old\"}"))
                    .build());
            factory.runInTransaction(em ->
                    assertThat(em.find(Rack.class, 1L).renamed.get(0).label).isEqualTo("old"));
        }
    }

    @Test
    void embeddablesInAnArrayKeepTheJsonLibrarysTextWhereItIsWhole() {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:" + UUID.randomUUID(), Rack.class)) {
            Rack rack = new Rack();
            rack.all.get(0).label = "a";
            factory.runInTransaction(em -> em.persist(rack));
            assertThat(factory.unwrap(Datastore.class)
                            .get(Key.of("Rack", 1))
                            .orElseThrow()
                            .properties())
                    .containsEntry("all", List.of("{\"label\":\"a\"}"));
            factory.runInTransaction(
                    em -> assertThat(em.find(Rack.class, 1L).all.get(0).label).isEqualTo("a"));
        }
    }

    @Entity(name = "Crate")
    static class Crate {
        @Id
        long id;

        @JdbcTypeCode(SqlTypes.JSON)
        Size size;

        @JdbcTypeCode(SqlTypes.JSON)
        Pojo pojo = new Pojo("p", List.of(1));
    }

    @Test
    void anEmbeddableAsJsonIsQueriedByItsParts() {
        Scenario.agree(Backend.MEMORY, List.of(Crate.class), story -> {
            List<Size> sizes = Arrays.asList(Size.of("big", 7), Size.of(null, null), null);
            story.step(em -> sizes.forEach(size -> {
                Crate crate = new Crate();
                crate.id = sizes.indexOf(size);
                crate.size = size;
                em.persist(crate);
            }));
            story.step(em -> {
                for (String query : List.of(
                        "select c.id from Crate c where c.size.width = 7",
                        "select c.id from Crate c where c.size is null",
                        "select c.size.label from Crate c order by id",
                        "select c.size from Crate c order by id",
                        "select c.pojo from Crate c order by id")) {
                    story.see(em.createQuery(query, Object.class).getResultList());
                }
            });
        });
    }

    @Entity(name = "Scan")
    static class Scan {
        @Id
        long id;

        @Lob
        Blob image;

        @Lob
        Blob foreign;

        @Lob
        Clob text;
    }

    @Test
    void aLobIsReadFromItsStreamOnceAndLoadsAsOneThatCanBeReadAgain() throws Exception {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:" + UUID.randomUUID(), Scan.class)) {
            Scan scan = new Scan();
            scan.image = Hibernate.getLobHelper()
                    .createBlob(new BufferedInputStream(new ByteArrayInputStream(new byte[] {1, 2, 3, 4})), 3);
            scan.foreign = new SerialBlob(new byte[] {5});
            scan.text = Hibernate.getLobHelper().createClob(new StringReader("abcabc and more"), 6);
            factory.runInTransaction(em -> em.persist(scan));

            Scan detached = factory.callInTransaction(em -> em.find(Scan.class, 0L));
            for (int i = 0; i < 2; i++) {
                try (Reader reader = detached.text.getCharacterStream()) {
                    assertThat(reader.read()).isEqualTo('a');
                }
            }
            assertThat(detached.text.position("ab", 2)).isEqualTo(4);
            assertThat(detached.image.position(new byte[] {2, 3}, 1)).isEqualTo(2);
            assertThat(detached.image.position(new byte[] {4}, 1)).isEqualTo(-1);

            factory.runInTransaction(em -> em.merge(detached));
            Scan merged = factory.callInTransaction(em -> em.find(Scan.class, 0L));
            assertThat(content(List.of(merged.image, merged.foreign, merged.text)))
                    .hasToString("[[1, 2, 3], [5], abcabc]");
        }
    }
}
