package dev.kindred;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.annotations.Parent;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Persistence;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How a unit finds its store, and what stops it from starting. */
class BootTest {
    @TempDir
    Path directory;

    @Entity(name = "Note")
    static class Note {
        @Id
        @GeneratedValue
        Long id;

        String text = "hello";
        transient Supplier<String> lambda = () -> text;
    }

    private static long saveAndCount(EntityManagerFactory factory) {
        try (factory) {
            Note note = new Note();
            factory.runInTransaction(em -> em.persist(note));
            assertThat(factory.<String>callInTransaction(
                            em -> em.find(Note.class, note.id).lambda.get()))
                    .isEqualTo("hello");
            return factory.unwrap(Datastore.class).count(Query.kind("Note"));
        }
    }

    private String url() {
        return "kindred:file:" + directory.resolve("store");
    }

    private static PersistenceConfiguration unit() {
        return new PersistenceConfiguration("notes").managedClass(Note.class);
    }

    private static PersistenceConfiguration kindredUnit() {
        return unit().provider(KindredPersistenceProvider.class.getName());
    }

    @Test
    void everyWayOfBootingReachesTheSameStore() {
        assertThat(saveAndCount(Kindred.open(url(), Note.class))).isEqualTo(1);
        assertThat(saveAndCount(Persistence.createEntityManagerFactory("from-xml", Map.of(Kindred.URL, url()))))
                .isEqualTo(2);
        assertThat(saveAndCount(kindredUnit().property(Kindred.URL, url()).createEntityManagerFactory()))
                .isEqualTo(3);
        assertThat(saveAndCount(unit().property(Kindred.URL, url()).createEntityManagerFactory()))
                .isEqualTo(4);
    }

    @Test
    void theStandardJdbcSettingsAndADataSourceGetOneTable() throws SQLException {
        String url = "jdbc:h2:" + directory.resolve("db");
        PersistenceConfiguration byUrl = kindredUnit()
                .property(PersistenceConfiguration.JDBC_URL, url)
                .property(PersistenceConfiguration.JDBC_USER, "owner")
                .property(PersistenceConfiguration.JDBC_PASSWORD, "secret");
        assertThat(saveAndCount(byUrl.createEntityManagerFactory())).isEqualTo(1);
        org.h2.jdbcx.JdbcDataSource source = new org.h2.jdbcx.JdbcDataSource();
        source.setURL(url);
        source.setUser("owner");
        source.setPassword("secret");
        assertThat(saveAndCount(kindredUnit()
                        .property("jakarta.persistence.nonJtaDataSource", source)
                        .createEntityManagerFactory()))
                .isEqualTo(2);
        assertThat(saveAndCount(kindredUnit()
                        .property(PersistenceConfiguration.JDBC_DATASOURCE, source)
                        .createEntityManagerFactory()))
                .isEqualTo(3);
        try (Connection connection = source.getConnection();
                ResultSet tables = connection.getMetaData().getTables(null, "PUBLIC", "%", null)) {
            assertThat(tables.next()).isTrue();
            assertThat(tables.getString("TABLE_NAME")).isEqualTo("KINDRED");
            assertThat(tables.next()).isFalse();
        }
    }

    @Test
    void aUnitThatNamesNeitherStaysPlainHibernate() {
        try (EntityManagerFactory factory = Scenario.hibernate(List.of(Note.class))) {
            factory.runInTransaction(em -> em.persist(new Note()));
            assertThat(factory.<Object>callInTransaction(
                            em -> em.createNativeQuery("select text from Note").getSingleResult()))
                    .isEqualTo("hello");
        }
    }

    @Test
    void aWrongUrlAndAHeldDirectoryAreRefused() {
        assertThatThrownBy(() -> Kindred.open("kindred:files:" + directory, Note.class))
                .isInstanceOf(PersistenceException.class)
                .hasMessageContaining("is not the URL of a store. Use kindred:file:DIR");
        assertThat(directory).isEmptyDirectory();
        try (EntityManagerFactory unused = Kindred.open(url(), Note.class)) {
            assertThatThrownBy(() -> Kindred.open(url(), Note.class)).hasMessageContaining("is already open");
        }
    }

    @Entity(name = "Computed")
    static class Computed {
        @Id
        Long id;

        @org.hibernate.annotations.GeneratedColumn("id + 1")
        Long next;
    }

    @Entity(name = "Restricted")
    @org.hibernate.annotations.SQLInsert(sql = "insert into Restricted values (?)")
    static class Restricted {
        @Id
        Long id;
    }

    @Entity(name = "Torn")
    static class Torn {
        @Id
        Long id;

        @Parent
        @ManyToOne
        Note left;

        @Parent
        @ManyToOne
        Note right;
    }

    @Entity(name = "Misindexed")
    @Table(indexes = @jakarta.persistence.Index(columnList = "id, missing"))
    static class Misindexed {
        @Id
        Long id;
    }

    @Entity(name = "NoteView")
    @Table(name = "Note")
    @org.hibernate.annotations.Immutable
    static class NoteView {
        @Id
        Long id;
    }

    @Entity(name = "Memo")
    @Table(name = "Note")
    static class Memo {
        @Id
        Long id;
    }

    @Entity(name = "Twice")
    static class Twice {
        @Id
        Long id;

        @ElementCollection
        @CollectionTable(name = "tags")
        @Column(name = "tag")
        Set<String> tags;

        @ElementCollection
        @CollectionTable(name = "tags")
        @Column(name = "tag")
        Set<String> labels;
    }

    @Test
    void aCollectionThatAnotherWouldShowTooCannotBeFilled() {
        try (EntityManagerFactory factory = Kindred.open(url(), Twice.class)) {
            Twice twice = new Twice();
            twice.id = 1L;
            twice.tags = Set.of("a");
            assertThatThrownBy(() -> factory.runInTransaction(em -> em.persist(twice)))
                    .hasStackTraceContaining("map one table, but would share no data");
        }
    }

    @Test
    void aClassIsRefusedTheAnswersThatAnotherOnItsTableWouldChange() {
        try (EntityManagerFactory factory = Kindred.open(url(), Note.class, Memo.class);
                EntityManager em = factory.createEntityManager()) {
            factory.runInTransaction(writer -> writer.persist(new Note()));
            assertThat(em.createQuery("from Note", Note.class).getResultList()).hasSize(1);
            assertThat(em.find(Memo.class, 2L)).isNull();
            assertThatThrownBy(() -> em.find(Memo.class, 1L)).hasMessageContaining("Memo and Note map one table");
            assertThatThrownBy(() -> em.createQuery("select count(*) from Memo").getResultList())
                    .hasMessageContaining("Memo and Note map one table");
        }
    }

    @Entity(name = "Friend")
    static class Friend {
        @Id
        Long id;

        @ManyToMany
        @JoinTable(name = "likes", joinColumns = @JoinColumn(name = "a"), inverseJoinColumns = @JoinColumn(name = "b"))
        Set<Friend> likes;

        @ManyToMany
        @JoinTable(name = "likes", joinColumns = @JoinColumn(name = "b"), inverseJoinColumns = @JoinColumn(name = "a"))
        Set<Friend> likedBy;
    }

    static Stream<Object[]> unsupportedMappings() {
        return Stream.of(
                new Object[] {NoteView.class, "map one table, but are two kinds"},
                new Object[] {Friend.class, "make it the mappedBy side"},
                new Object[] {Computed.class, "Computed.next has @GeneratedColumn, which Kindred does not support. Make"
                },
                new Object[] {Restricted.class, "Restricted has @SQLInsert"},
                new Object[] {Torn.class, "Torn would have two parents, by Torn.left and by Torn.right"},
                new Object[] {Misindexed.class, "names 'missing', which is no column or stored attribute"});
    }

    @ParameterizedTest
    @MethodSource("unsupportedMappings")
    void anUnsupportedMappingIsRefusedBeforeAnythingIsWritten(Class<?> type, String message) {
        assertThatThrownBy(() -> Kindred.open(url(), Note.class, type))
                .isInstanceOf(PersistenceException.class)
                .hasMessageContaining(message);
        assertThat(directory).isEmptyDirectory();

        assertThat(saveAndCount(Kindred.open(url(), Note.class))).isEqualTo(1);
        assertThatThrownBy(() -> Kindred.open(url(), Note.class, type)).hasMessageContaining(message);
        try (Datastore released = Datastore.open(url())) {
            assertThat(released.kinds()).extracting(KindSchema::kind).containsExactly("Note");
        }
    }

    @Test
    void schemaActionsEmptyTheUnitsKindsOnly() {
        Key foreign = Key.of("Foreign", 1);
        try (Datastore datastore = Datastore.open(url())) {
            datastore.put(dev.kindred.datastore.Entity.builder(foreign).build());
        }
        saveAndCount(Kindred.open(url(), Note.class));
        Function<String, EntityManagerFactory> open = action ->
                Kindred.open(url(), Map.of(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, action), Note.class);
        assertThat(saveAndCount(open.apply("create"))).isEqualTo(2);
        assertThat(saveAndCount(open.apply("drop-and-create"))).isEqualTo(1);
        EntityManagerFactory factory = open.apply("none");
        factory.getSchemaManager().truncate();
        assertThat(factory.unwrap(Datastore.class).get(foreign)).isPresent();
        assertThat(saveAndCount(factory)).isEqualTo(1);
    }

    @Test
    void aCreateDropThatWasMeantForAnotherDatabaseIsRefused() {
        saveAndCount(Kindred.open(url(), Note.class));
        Map<String, Object> asSpringBootSets = Map.of(
                "hibernate.hbm2ddl.auto",
                "create-drop",
                "jakarta.persistence.nonJtaDataSource",
                new org.h2.jdbcx.JdbcDataSource());
        assertThatThrownBy(() -> Kindred.open(url(), asSpringBootSets, Note.class))
                .hasMessageContaining("would empty the store");
        assertThat(saveAndCount(Kindred.open(url(), Note.class))).isEqualTo(2);
    }

    @Entity(name = "Board")
    static class Board {
        @Id
        Long id;

        @OneToMany(cascade = CascadeType.ALL)
        List<Note> notes;
    }

    @Test
    void entitiesInAnotherNamespaceCountAsStored() {
        Key tenants = Key.of("Note", 1).inNamespace("tenant");
        try (Datastore datastore = Datastore.open(url())) {
            datastore.put(dev.kindred.datastore.Entity.builder(tenants).build());
        }
        assertThatThrownBy(() -> Kindred.open(url(), Note.class, Board.class))
                .hasMessageContaining("Note is stored as unowned");
        try (Datastore datastore = Datastore.open(url())) {
            assertThat(datastore.get(tenants)).isPresent();
        }
    }

    @Test
    void aChangeOfOwnershipOverStoredEntitiesIsRefused() {
        saveAndCount(Kindred.open(url(), Note.class));
        assertThatThrownBy(() -> Kindred.open(url(), Note.class, Board.class))
                .hasMessageContaining("Note is stored as unowned, but mapped as owned by Board");
        assertThat(saveAndCount(Kindred.open(url(), Note.class))).isEqualTo(2);
    }
}
