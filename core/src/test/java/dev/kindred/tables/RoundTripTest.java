package dev.kindred.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.TableCopy;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.WithId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.annotations.Any;
import org.hibernate.annotations.AnyKeyJavaClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From Hibernate's tables into a store, and out into new tables. */
class RoundTripTest {
    private static final Map<String, Object> LIKE_MYSQL = Map.of("kindred.collation", "utf8mb4_general_ci");

    private static EntityManagerFactory open(TestStore store, Backend tables) {
        return Kindred.open(
                store.url(), tables == Backend.MYSQL ? LIKE_MYSQL : Map.of(), Museum.CLASSES.toArray(Class<?>[]::new));
    }

    private static List<dev.kindred.datastore.Entity> entities(EntityManagerFactory factory) {
        Datastore datastore = factory.unwrap(Datastore.class);
        return datastore.kinds().stream()
                .flatMap(kind -> datastore.list(Query.kind(kind.kind())).stream())
                .toList();
    }

    @Entity(name = "Port")
    static class Port extends WithId {
        @Column(unique = true)
        String code = "OSL";
    }

    @Entity(name = "Ferry")
    static class Ferry extends WithId {
        String homeCode = "OSL";

        @ManyToOne
        @JoinColumn(name = "homeCode", referencedColumnName = "code", insertable = false, updatable = false)
        Port home;

        @Any
        @AnyKeyJavaClass(Long.class)
        @Column(name = "near_type")
        @JoinColumn(name = "near_id")
        Object near;
    }

    @Test
    void keepsAnyRelationsAndColumnsSharedWithAUniqueKey() {
        List<Class<?>> classes = List.of(Port.class, Ferry.class);
        try (Database before = new Database(Backend.MEMORY);
                Database after = new Database(Backend.MEMORY);
                EntityManagerFactory hibernate = before.hibernate("create-only", classes);
                EntityManagerFactory kindred =
                        Kindred.open("kindred:mem:" + UUID.randomUUID(), Port.class, Ferry.class)) {
            Ferry ferry = new Ferry();
            ferry.near = new Port();
            hibernate.runInTransaction(em -> List.of(ferry.near, ferry).forEach(em::persist));

            Kindred.importTables(kindred, before.source);
            Ferry imported = kindred.callInTransaction(em -> em.find(Ferry.class, 0L));
            assertThat(imported.home).isNotNull().isSameAs(imported.near);

            Kindred.exportTables(kindred, after.source);
            assertThat(after.rows(List.of("Ferry"))).isEqualTo(before.rows(List.of("Ferry")));
        }
    }

    @ParameterizedTest
    @CsvSource({"MEMORY, FILE", "MYSQL, MYSQL", "POSTGRESQL, POSTGRESQL"})
    void keepsEveryRow(Backend tables, Backend backend) {
        try (Database before = new Database(tables).withOwnDriver();
                Database after = new Database(tables).withOwnDriver();
                TestStore store = backend.create();
                TestStore written = Backend.MEMORY.create();
                EntityManagerFactory kindred = open(store, tables);
                EntityManagerFactory twin = open(written, tables)) {
            if (tables == Backend.MYSQL) {
                before.execute("ALTER DATABASE COLLATE utf8mb4_general_ci");
            }
            try (EntityManagerFactory hibernate = before.hibernate("create-only", Museum.CLASSES)) {
                hibernate.runInTransaction(Museum::fill);
            }
            twin.runInTransaction(Museum::fill);
            int callbacks = Museum.CALLBACKS.get();
            TableCopy.Report imported = Kindred.importTables(kindred, before.source);
            assertThat(imported.findings()).noneMatch(TableCopy.Finding::stops);
            assertThat(imported.rows())
                    .containsEntry("Exhibit", 6L)
                    .containsEntry("Fresco", 2L)
                    .containsEntry("Gallery_rooms", 6L)
                    .hasSize(imported.renames().size());
            List<dev.kindred.datastore.Entity> copied = entities(kindred);
            List<dev.kindred.datastore.Entity> saved = entities(twin);
            assertThat(copied).hasSameSizeAs(saved);
            IntStream.range(0, saved.size())
                    .forEach(i -> assertThat(copied.get(i))
                            .as("as the entity manager writes it")
                            .isEqualTo(saved.get(i)));
            assertThat(Checker.check(kindred.unwrap(Datastore.class)).problems())
                    .isEmpty();
            List<String> rows = before.rows(imported.rows().keySet());
            assertThat(Kindred.exportTables(kindred, after.source).rows()).isEqualTo(imported.rows());
            assertThat(after.rows(imported.rows().keySet())).containsExactlyElementsOf(rows);
            assertThat(Museum.CALLBACKS).hasValue(callbacks);
            try (EntityManagerFactory hibernate = after.hibernate("validate", Museum.CLASSES)) {
                Stream.of(hibernate, kindred).forEach(RoundTripTest::addsBeyondTheOldIds);
            }
            assertThatThrownBy(() -> Kindred.exportTables(kindred, after.source))
                    .hasMessageContaining("an export creates its own");
            before.execute(imported.renames().toArray(String[]::new));
            assertThat(before.rows(List.of("Gallery_before_kindred"))).hasSize(3);
        }
    }

    private static void addsBeyondTheOldIds(EntityManagerFactory factory) {
        factory.runInTransaction(manager -> {
            Museum.Gallery gallery = new Museum.Gallery();
            Museum.Exhibit exhibit = new Museum.Exhibit();
            Museum.Pass pass = new Museum.Pass();
            Stream.of(gallery, exhibit, pass).forEach(manager::persist);
            assertThat(gallery.id).isEqualTo(4);
            assertThat(exhibit.id).isGreaterThan(6);
            assertThat(pass.id).isGreaterThan(2);
            assertThat(manager.find(Museum.Gallery.class, 2L).exhibits)
                    .extracting(each -> each.title)
                    .containsExactlyInAnyOrder("Exhibit1", "Painting1", "Fresco1");
        });
    }

    @Entity(name = "Price")
    static class Price {
        @Id
        long id = 1;

        BigDecimal amount;
        Instant since = Instant.ofEpochSecond(5, 999_999_999);
    }

    @Test
    void anExportSaysWhatAColumnCannotHold() {
        try (Database tables = new Database(Backend.MEMORY);
                Database others = new Database(Backend.MEMORY);
                EntityManagerFactory kindred =
                        Kindred.open(Backend.MEMORY.create().url(), Price.class)) {
            kindred.runInTransaction(manager -> manager.persist(new Price()));
            kindred.unwrap(Datastore.class)
                    .put(dev.kindred.datastore.Entity.builder(Key.of("Note", 1)).build());
            assertThat(Kindred.exportTables(kindred, tables.source).findings())
                    .singleElement()
                    .asString()
                    .startsWith("Note: its entities have no table");
            assertThat(tables.rows(List.of("Price"))).singleElement().asString().contains("05.999999");
            kindred.runInTransaction(manager -> manager.find(Price.class, 1L).amount = new BigDecimal("1.2345"));
            assertThatThrownBy(() -> Kindred.exportTables(kindred, others.source))
                    .hasMessageContaining("Price(1) differs in amount");
        }
    }
}
