package dev.kindred.evolution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.testing.WithId;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Attributes that are renamed or regrouped while their columns stay. */
@SuppressWarnings("SameNameButDifferent") // each version has the same classes
class RenamedAttributesTest {
    private final BesideTables stores = new BesideTables();

    @AfterEach
    void close() {
        stores.close();
    }

    @Entity(name = "Person")
    static class Person extends WithId {
        Person() {}

        Person(long id) {
            this.id = id;
        }
    }

    @Embeddable
    record Place(String city, String zip) {}

    @Embeddable
    record Town(@Column(name = "city") String name, String zip) {}

    @Versions.With(Person.class)
    static class First {
        @Entity(name = "Book")
        static class Book extends WithId {
            @Version
            int revision;

            @Column(unique = true)
            String shortTitle = "a";

            @Column(name = "ISBN")
            String isbn = "1";

            @ManyToOne(cascade = CascadeType.PERSIST)
            Person author = new Person(1);

            @ManyToOne(cascade = CascadeType.PERSIST)
            @JoinTable(
                    name = "edits",
                    joinColumns = @JoinColumn(name = "b"),
                    inverseJoinColumns = @JoinColumn(name = "p"))
            Person editor = new Person(2);

            Place origin = new Place("Oslo", "01");

            @ElementCollection
            @CollectionTable(name = "book_tags")
            @Column(name = "tag")
            Set<String> tags = Set.of("old");

            @ElementCollection
            @CollectionTable(name = "stops")
            @MapKeyColumn(name = "k")
            Map<String, Place> stops = Map.of("x", new Place("Rome", "02"));

            @ManyToMany(cascade = CascadeType.PERSIST)
            @JoinTable(
                    name = "fans",
                    joinColumns = @JoinColumn(name = "b"),
                    inverseJoinColumns = @JoinColumn(name = "p"))
            List<Person> fans = List.of(new Person(3));

            @OneToMany(cascade = CascadeType.PERSIST)
            @JoinColumn(name = "read_id")
            @OrderColumn(name = "turn")
            List<Person> readers = List.of(new Person(5), new Person(4));
        }
    }

    @Versions.With(Person.class)
    static class Second {
        @Entity(name = "Book")
        static class Book extends WithId {
            @Version
            @Column(name = "revision")
            int edition;

            @Column(name = "short_title", unique = true)
            String heading;

            @Column(name = "isbn")
            String isbn;

            @ManyToOne
            @JoinColumn(name = "author_id")
            Person writer;

            @ManyToOne
            @JoinTable(
                    name = "edits",
                    joinColumns = @JoinColumn(name = "b"),
                    inverseJoinColumns = @JoinColumn(name = "p"))
            Person reviser;

            Town home;

            @ElementCollection
            @CollectionTable(name = "book_tags")
            @Column(name = "tag")
            Set<String> labels;

            @ElementCollection
            @CollectionTable(name = "stops")
            @MapKeyColumn(name = "k")
            @AttributeOverride(name = "value.label", column = @Column(name = "city"))
            Map<String, Halt> halts;

            @ManyToMany
            @JoinTable(
                    name = "fans",
                    joinColumns = @JoinColumn(name = "b"),
                    inverseJoinColumns = @JoinColumn(name = "p"))
            List<Person> admirers;

            @OneToMany
            @JoinColumn(name = "read_id")
            @OrderColumn(name = "turn")
            List<Person> borrowers;
        }

        @Embeddable
        record Halt(String label, String zip) {}
    }

    static class Third {
        @Entity(name = "Book")
        static class Book extends WithId {
            @ManyToOne
            @JoinColumn(name = "author_id")
            Person creator;
        }

        @Entity(name = "Person")
        static class Person extends WithId {
            @ManyToOne
            @JoinColumn(name = "read_id")
            Book reading;
        }
    }

    private static final String[] SECOND = {
        "select edition, heading, isbn, writer.id, reviser.id, home.name, home.zip from Book",
        "select id from Book where heading > '' and writer.id = 1 and home.name = 'Oslo' and 'old' member of labels",
        "select key(h), h.label, h.zip from Book b join b.halts h",
        "select a.id, index(r), r.id from Book b join b.admirers a join b.borrowers r"
    };

    @Test
    void everySortOfAttributeIsFollowedThereAndBackAndOnwards() {
        stores.useSnakeCase();
        stores.write(First.class, em -> em.persist(new First.Book()));
        stores.agree(Second.class, SECOND);
        stores.write(Second.class, em -> {
            Second.Book book = em.find(Second.Book.class, 0L);
            book.heading = "b";
            book.labels.add("new");
            book.home = new Town("Bern", "03");
        });
        stores.agree(First.class, "select revision, shortTitle, b.author.id, origin.city, t from Book b join b.tags t");
        stores.agree(Third.class, "select creator.id from Book", "select id, reading.id from Person");
        stores.agree(First.class, "select b.author.id, index(r), r.id from Book b join b.readers r");
    }

    @Test
    void bothVersionsRunSideBySideAndKeepOneUniqueConstraint() {
        stores.useSnakeCase();
        try (EntityManagerFactory older = stores.kindred(First.class);
                EntityManagerFactory newer = stores.kindred(Second.class)) {
            older.runInTransaction(em -> em.persist(new First.Book()));
            newer.runInTransaction(em -> em.find(Second.Book.class, 0L).labels.add("new"));
            older.runInTransaction(
                    em -> assertThat(em.find(First.Book.class, 0L).tags).containsExactlyInAnyOrder("old", "new"));
            Second.Book twin = new Second.Book();
            twin.id = 1;
            twin.heading = "a";
            assertThatThrownBy(() -> newer.runInTransaction(em -> em.persist(twin)))
                    .hasStackTraceContaining("same values");
        }
    }

    @Test
    void aStoreWithoutRelationalNamesRefusesLikelyRenamesUntilItHasThem() {
        stores.useSnakeCase();
        stores.write(First.class, em -> em.persist(new First.Book()));
        stores.forgetRelationalNames();
        stores.refuses(
                Second.class,
                "Book.short_title is new, and its values seem to be stored as 'shortTitle'",
                "Book.isbn is new, and its values seem to be stored as 'ISBN'",
                "Book.writer is new, and its values seem to be stored as 'author'.",
                "Book.home.city is new, and its values seem to be stored as 'origin.city'",
                "Book.labels is new, and its values seem to be stored as 'tags'",
                "Book.halts is new, and its values seem to be stored as 'stops'",
                "Book.reviser is new",
                "Book.admirers is new",
                "Person.$Book$borrowers is new",
                "start the earlier classes once");
        stores.kindred(First.class).close();
        stores.agree(Second.class, SECOND);
    }

    @Versions.With(Person.class)
    static class Regrouped {
        @Embeddable
        record Credits(
                @Column(name = "ISBN") String isbn,
                @ManyToOne @JoinColumn(name = "author_id") Person by) {}

        @Embeddable
        record Tag(@Column(name = "tag") String text) {}

        @Embeddable
        record Crossed(String city, String zip) {}

        @Entity(name = "Book")
        static class Book extends WithId {
            @Column(unique = true)
            String shortTitle;

            Credits credits;
            String city;

            @ManyToOne
            @JoinTable(
                    name = "edits",
                    joinColumns = @JoinColumn(name = "b"),
                    inverseJoinColumns = @JoinColumn(name = "p"))
            Person author;

            @ElementCollection
            @CollectionTable(name = "book_tags")
            Set<Tag> stops;

            @ElementCollection
            @CollectionTable(name = "stops")
            @MapKeyColumn(name = "k")
            @AttributeOverride(name = "value.zip", column = @Column(name = "city"))
            @AttributeOverride(name = "value.city", column = @Column(name = "zip"))
            Map<String, Crossed> tags;

            @OneToMany
            @JoinColumn(name = "read_id")
            @OrderColumn(name = "turn")
            List<Person> fans;
        }
    }

    @Test
    void swapsAndMovesIntoAndOutOfEmbeddablesTakeAMove() {
        stores.write(First.class, em -> em.persist(new First.Book()));
        stores.refuses(
                Regrouped.class,
                "Book.credits.by maps the column author_id, whose values are stored as 'author'",
                "Book.city maps the column city, whose values are stored as 'origin.city'",
                "Book.stops.tag maps the column tag",
                "Kindred.moveData");
        stores.versions.move(Regrouped.class);
        stores.agree(
                Regrouped.class,
                "select shortTitle, credits.isbn, credits.by.id, city, author.id from Book",
                "select id from Book where credits.by.id = 1 and author.id = 2 and city = 'Oslo'",
                "select s.text, key(t), t.city, t.zip from Book b join b.stops s join b.tags t",
                "select index(f), f.id from Book b join b.fans f");
        stores.refuses(First.class, "Kindred.moveData");
        stores.versions.move(First.class);
        stores.agree(
                First.class,
                "select isbn, author.id, editor.id, origin.city, origin.zip from Book",
                "select t, s.city, s.zip, index(r), r.id from Book b join b.tags t join b.stops s join b.readers r");
    }

    @Test
    void aSwapInAKindWithoutEntitiesStopsTheOlderVersion() {
        try (EntityManagerFactory older = stores.kindred(First.class)) {
            stores.kindred(Regrouped.class).close();
            assertThatThrownBy(() -> older.runInTransaction(em -> em.persist(new First.Book())))
                    .hasStackTraceContaining("Stop this one");
        }
    }

    @Embeddable
    static class Square {
        long file = 1;
        long line = 2;
    }

    @Entity(name = "Piece")
    static class Piece {
        @EmbeddedId
        Square at = new Square();
    }

    @Entity(name = "Piece")
    static class TurnedPiece {
        @EmbeddedId
        @AttributeOverride(name = "file", column = @Column(name = "line"))
        @AttributeOverride(name = "line", column = @Column(name = "file"))
        Square square;
    }

    @Entity(name = "Piece")
    @IdClass(Square.class)
    static class FlatPiece {
        @Id
        long file;

        @Id
        long line;
    }

    @Test
    void thePartsOfAnIdKeepTheirColumns() {
        stores.write(Piece.class, em -> em.persist(new Piece()));
        stores.agree(FlatPiece.class, "select file, line from Piece where file = 1");
        stores.refuses(TurnedPiece.class, "Kindred.moveData");
        stores.versions.move(TurnedPiece.class);
        stores.agree(TurnedPiece.class, "select square.file, square.line from Piece where square.file = 2");
        stores.versions.as(
                TurnedPiece.class,
                em -> assertThat(em.createQuery("from Piece", TurnedPiece.class).getSingleResult().square.file)
                        .isEqualTo(2));
    }

    static class Siblings {
        @Entity(name = "Pet")
        @Inheritance(strategy = InheritanceType.JOINED)
        static class Pet extends WithId {}

        @Entity(name = "Dog")
        static class Dog extends Pet {
            Place home = new Place("Oslo", "01");
        }

        @Entity(name = "Fox")
        static class Fox extends Pet {
            Place home = new Place("Rome", "02");
        }
    }

    static class OneSiblingRenamed {
        @Entity(name = "Pet")
        @Inheritance(strategy = InheritanceType.JOINED)
        static class Pet extends WithId {}

        @Entity(name = "Dog")
        static class Dog extends Pet {
            Place kennel;
        }

        @Entity(name = "Fox")
        static class Fox extends Pet {
            Place home;
        }
    }

    @Test
    void aNameThatASiblingKeepsIsLeftByAMove() {
        stores.write(Siblings.class, em -> {
            Siblings.Fox fox = new Siblings.Fox();
            fox.id = 1;
            List.of(new Siblings.Dog(), fox).forEach(em::persist);
        });
        stores.refuses(OneSiblingRenamed.class, "Dog.kennel.city");
        stores.versions.move(OneSiblingRenamed.class);
        stores.agree(OneSiblingRenamed.class, "select kennel.city from Dog", "select home.city from Fox");
    }

    static class Shelved {
        @Entity(name = "Shelf")
        static class Shelf extends WithId {
            @OneToMany(cascade = CascadeType.PERSIST)
            @JoinColumn(name = "shelf_id")
            Map<Place, Box> boxes = Map.of(new Place("Oslo", "01"), new Box());
        }

        @Entity(name = "Box")
        static class Box extends WithId {
            @ManyToOne(cascade = CascadeType.PERSIST)
            @JoinColumn(name = "packer_id")
            @OnDelete(action = OnDeleteAction.SET_NULL)
            Packer packer = new Packer();
        }

        @Entity(name = "Packer")
        static class Packer extends WithId {}
    }

    static class Reshelved {
        @Embeddable
        record Spot(String town, String zip) {}

        @Entity(name = "Shelf")
        static class Shelf extends WithId {
            @OneToMany
            @JoinColumn(name = "shelf_id")
            @AttributeOverride(name = "key.town", column = @Column(name = "city"))
            Map<Spot, Box> crates;
        }

        @Entity(name = "Box")
        static class Box extends WithId {
            @ManyToOne
            @JoinColumn(name = "packer_id")
            @OnDelete(action = OnDeleteAction.SET_NULL)
            Packer filler;
        }

        @Entity(name = "Packer")
        static class Packer extends WithId {}
    }

    @Test
    void theKeysThatTargetsKeepAndTheRulesOfDeletesComeAlong() {
        stores.write(Shelved.class, em -> em.persist(new Shelved.Shelf()));
        stores.refuses(Reshelved.class, "maps the column city", "Kindred.moveData");
        stores.versions.move(Reshelved.class);
        stores.write(Reshelved.class, em -> {
            assertThat(em.find(Reshelved.Shelf.class, 0L).crates).containsOnlyKeys(new Reshelved.Spot("Oslo", "01"));
            em.createQuery("delete from Packer").executeUpdate();
        });
        stores.agree(Reshelved.class, "select id, filler.id from Box");
    }

    record SeatId(long bus, int number) {}

    record PlaceId(long coach, int number) {}

    static class Linked {
        @Entity(name = "Bus")
        @SecondaryTable(name = "extras")
        static class Bus extends WithId {
            @Column(table = "extras")
            String paint = "red";

            @OneToMany(mappedBy = "bus", cascade = CascadeType.ALL)
            @OrderColumn(name = "turn")
            List<Trip> trips = List.of(new Trip());

            @OneToOne(cascade = CascadeType.ALL)
            Motor motor = new Motor();
        }

        @Entity(name = "Trip")
        static class Trip extends WithId {
            @ManyToOne
            Bus bus;
        }

        @Entity(name = "Motor")
        static class Motor extends WithId {}

        @Entity(name = "Seat")
        @IdClass(SeatId.class)
        static class Seat {
            @Id
            @ManyToOne
            Bus bus;

            @Id
            int number = 7;
        }
    }

    @Versions.With(Linked.Motor.class)
    static class Relinked {
        @Entity(name = "Coach")
        @Table(name = "Bus")
        @SecondaryTable(name = "extras")
        static class Coach extends WithId {
            @Column(table = "extras", name = "paint")
            String colour;

            @OneToMany(mappedBy = "coach", cascade = CascadeType.ALL)
            @OrderColumn(name = "turn")
            List<Trip> journeys;

            @OneToOne(cascade = CascadeType.ALL)
            @JoinColumn(name = "motor_id")
            Linked.Motor engine;
        }

        @Entity(name = "Trip")
        static class Trip extends WithId {
            @ManyToOne
            @JoinColumn(name = "bus_id")
            Coach coach;
        }

        @Entity(name = "Seat")
        @IdClass(PlaceId.class)
        static class Seat {
            @Id
            @ManyToOne
            @JoinColumn(name = "bus_id")
            Coach coach;

            @Id
            int number;
        }
    }

    @Test
    void bothSidesOfOwnedRelationsAndThoseInIdsAreFollowed() {
        stores.write(Linked.class, em -> {
            Linked.Seat seat = new Linked.Seat();
            seat.bus = new Linked.Bus();
            seat.bus.trips.get(0).bus = seat.bus;
            em.persist(seat.bus);
            em.persist(seat);
        });
        stores.agree(
                Relinked.class,
                "select colour, e.id, index(j), j.coach.id from Coach c join c.engine e join c.journeys j",
                "select s.number, c.colour from Seat s join s.coach c where c.id = 0");
    }

    static class Restructured {
        @Entity(name = "Book")
        static class Book extends WithId {
            @Column(name = "author_id")
            Long writerId;
        }

        @Entity(name = "Person")
        static class Person extends WithId {
            @ManyToMany
            @JoinTable(
                    name = "fans",
                    joinColumns = @JoinColumn(name = "p"),
                    inverseJoinColumns = @JoinColumn(name = "b"))
            List<Book> favourites;
        }

        @Entity(name = "Tag")
        @Table(name = "book_tags")
        static class Tag {
            @Id
            String tag;
        }
    }

    @Test
    void whatNoMoveCanBringIsRefusedInOneMessage() {
        stores.versions.as(First.class, em -> em.persist(new First.Book()));
        stores.refuses(
                Restructured.class,
                "set 'author_id' to their ids and remove 'author'",
                "Person.favourites maps the table fans, whose rows are stored as Book.fans",
                "Tag maps the table book_tags, whose rows are stored as Book.tags");
    }
}
