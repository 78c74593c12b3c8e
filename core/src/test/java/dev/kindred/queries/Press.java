package dev.kindred.queries;

import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Unindexed;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKey;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Table;
import jakarta.persistence.Temporal;
import jakarta.persistence.TemporalType;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A model with each way of keeping a value or a link, for the query tests. */
@SuppressWarnings({"deprecation", "JavaUtilDate"}) // old models have Dates
public final class Press {
    static final List<Class<?>> CLASSES = List.of(
            Author.class,
            Profile.class,
            Post.class,
            Remark.class,
            Tag.class,
            Animal.class,
            Dog.class,
            Puppy.class,
            Cat.class,
            Edition.class,
            Review.class,
            Seat.class,
            Shelf.class,
            Book.class);

    private Press() {}

    public enum Status {
        DRAFT,
        LIVE,
        GONE
    }

    /** What a constructor expression builds. */
    public record Summary(String title, Integer views) {}

    /** A bean that a query fills by its aliases. */
    static final class Tally {
        String title;
        int views;

        @Override
        public String toString() {
            return title + views;
        }
    }

    /** A constructor expression with an entity in it. */
    public record Byline(Author author, long posts) {}

    @Embeddable
    public record Address(String city, Integer zip) {}

    @Embeddable
    public record Size(int width, int height) {}

    @Entity(name = "Author")
    @NamedQuery(name = "Author.named", query = "from Author a where a.name >= :name order by a.id")
    public static class Author {
        @Id
        Long id;

        String name;
        Integer age;

        @Convert(converter = org.hibernate.type.YesNoConverter.class)
        Boolean active;

        Address address;

        @ManyToOne(fetch = FetchType.LAZY)
        Author mentor;

        @OneToOne(mappedBy = "author")
        Profile profile;

        @OneToMany(mappedBy = "author")
        List<Post> posts = new ArrayList<>();

        @OneToMany(mappedBy = "keeper")
        Set<Animal> pets = new HashSet<>();

        @ElementCollection
        Set<String> nicknames = new HashSet<>();

        @ElementCollection
        Map<String, Integer> scores = new HashMap<>();
    }

    @Entity(name = "Profile")
    public static class Profile {
        @Id
        Long id;

        String bio;

        @OneToOne(fetch = FetchType.LAZY)
        Author author;
    }

    @Entity(name = "Post")
    @Table(indexes = @jakarta.persistence.Index(columnList = "author_id, created desc"))
    public static class Post {
        @Id
        Long id;

        @Version
        int version;

        @Indexed
        String title;

        @Indexed
        int views;

        Long bytes;
        Double rating;
        Float weight;
        BigDecimal price;
        boolean pinned;
        Character grade;

        @Indexed
        UUID token;

        @Enumerated(EnumType.STRING)
        @Indexed
        Status status;

        Status former;
        LocalDate published;
        LocalDateTime edited;
        LocalTime slot;

        @Indexed
        Instant created;

        Duration reading;
        Date stamp;

        @Temporal(TemporalType.DATE)
        Date due;

        @Unindexed
        String note;

        Size picture;

        @ManyToOne(fetch = FetchType.LAZY)
        Author author;

        @OneToMany(mappedBy = "post", cascade = CascadeType.ALL)
        List<Remark> remarks = new ArrayList<>();

        @ManyToMany
        Set<Tag> tags = new HashSet<>();

        @ElementCollection
        @OrderColumn
        @Indexed
        List<String> lines = new ArrayList<>();

        @ElementCollection
        List<Address> places = new ArrayList<>();
    }

    @Entity(name = "Remark")
    public static class Remark {
        @Id
        Long id;

        String text;
        Integer stars;

        @ManyToOne(fetch = FetchType.LAZY)
        Post post;

        @ManyToOne
        Author author;
    }

    @Entity(name = "Tag")
    public static class Tag {
        @Id
        String name;

        int uses;

        @ManyToMany(mappedBy = "tags")
        Set<Post> posts = new HashSet<>();
    }

    @Entity(name = "Animal")
    public static class Animal {
        @Id
        Long id;

        String name;

        @ManyToOne(fetch = FetchType.LAZY)
        Author keeper;
    }

    @Entity(name = "Dog")
    public static class Dog extends Animal {
        String breed;

        @ManyToOne(fetch = FetchType.LAZY)
        Author walker;
    }

    @Entity(name = "Puppy")
    public static class Puppy extends Dog {}

    @Entity(name = "Cat")
    public static class Cat extends Animal {
        Integer lives;
    }

    @Embeddable
    public record Isbn(String code, int printing) {}

    @Entity(name = "Edition")
    public static class Edition {
        @EmbeddedId
        @Indexed
        Isbn id;

        int copies;
    }

    @Entity(name = "Review")
    public static class Review {
        @Id
        UUID id;

        int score;

        @ManyToOne(fetch = FetchType.LAZY)
        Edition edition;
    }

    /** The id class of a seat. */
    public record SeatId(String hall, int place) {}

    @Entity(name = "Seat")
    @IdClass(SeatId.class)
    public static class Seat {
        @Id
        String hall;

        @Id
        int place;

        String guest;
    }

    @Entity(name = "Shelf")
    public static class Shelf {
        @Id
        Long id;

        @OneToMany(cascade = CascadeType.ALL)
        @JoinColumn(name = "shelf")
        @OrderColumn
        List<Book> books = new ArrayList<>();

        @ManyToMany
        @JoinTable(name = "by_title")
        @MapKey(name = "title")
        Map<String, Book> byTitle = new HashMap<>();

        @ManyToMany
        @JoinTable(name = "by_label")
        @MapKeyColumn(name = "label")
        Map<String, Author> byLabel = new HashMap<>();
    }

    @Entity(name = "Book")
    public static class Book {
        @Id
        Long id;

        String title;
    }
}
