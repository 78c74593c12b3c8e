package dev.kindred.queries;

import dev.kindred.queries.Press.Address;
import dev.kindred.queries.Press.Animal;
import dev.kindred.queries.Press.Author;
import dev.kindred.queries.Press.Book;
import dev.kindred.queries.Press.Cat;
import dev.kindred.queries.Press.Dog;
import dev.kindred.queries.Press.Edition;
import dev.kindred.queries.Press.Isbn;
import dev.kindred.queries.Press.Post;
import dev.kindred.queries.Press.Profile;
import dev.kindred.queries.Press.Puppy;
import dev.kindred.queries.Press.Remark;
import dev.kindred.queries.Press.Review;
import dev.kindred.queries.Press.Seat;
import dev.kindred.queries.Press.Shelf;
import dev.kindred.queries.Press.Size;
import dev.kindred.queries.Press.Status;
import dev.kindred.queries.Press.Tag;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The same entities for any provider, with nulls, ties and empty collections throughout. */
@SuppressWarnings("JavaUtilDate") // old models have Dates
final class PressData {
    static final int AUTHORS = 12;
    static final int POSTS = 40;
    static final List<String> WORDS =
            List.of("ant", "Ant", "antler", "bee", "be_", "50% off", " cat ", "dog", "éclair", "");
    private static final LocalDateTime START = LocalDateTime.of(2023, 12, 25, 10, 30, 15);

    private final Random random = new Random(7);
    private final EntityManager em;
    private final List<Author> authors = new ArrayList<>();
    private final List<Tag> tags = new ArrayList<>();
    private long remarks;

    private PressData(EntityManager em) {
        this.em = em;
    }

    static void fill(EntityManagerFactory factory) {
        factory.runInTransaction(em -> {
            PressData data = new PressData(em);
            for (String name : List.of("java", "jpa", "news", "unused")) {
                Tag tag = new Tag();
                tag.name = name;
                tag.uses = name.length();
                data.tags.add(tag);
                em.persist(tag);
            }
            LongStream.rangeClosed(1, AUTHORS).forEach(data::author);
            LongStream.rangeClosed(1, POSTS).forEach(data::post);
            LongStream.rangeClosed(1, 12).forEach(data::animal);
            IntStream.range(0, 6).forEach(data::composites);
            LongStream.rangeClosed(1, 3).forEach(data::shelf);
            Fleet.fill(em);
        });
    }

    /** The value of a named parameter, which means the same in every query. */
    static Object parameter(String name, EntityManager em) {
        return switch (name) {
            case "word" -> "ant";
            case "prefix" -> "an%";
            case "escaped" -> "%\\%%";
            case "words" -> List.of("ant", "bee", "zebra");
            case "three" -> 3;
            case "id" -> 3L;
            case "ids" -> List.of(9L, 3L, 3L, 5L, 999L, -1L, 0L);
            case "many" -> LongStream.range(0, 3000).map(i -> i * 2).boxed().toList();
            case "none" -> List.of();
            case "nothing" -> null;
            case "half" -> 2.5;
            case "money" -> new BigDecimal("12.5");
            case "yes" -> true;
            case "status" -> Status.LIVE;
            case "statuses" -> List.of(Status.LIVE, Status.GONE);
            case "day" -> START.toLocalDate().plusDays(20);
            case "moment" -> START.plusDays(20);
            case "instant" -> START.plusDays(20).toInstant(ZoneOffset.UTC);
            case "date" -> Date.from(START.plusDays(20).toInstant(ZoneOffset.UTC));
            case "author" -> em.getReference(Author.class, 3L);
            case "authors" -> List.of(em.getReference(Author.class, 3L), em.getReference(Author.class, 5L));
            case "post" -> em.getReference(Post.class, 3L);
            case "posts" -> List.of(em.getReference(Post.class, 3L), em.getReference(Post.class, 8L));
            case "remark" -> em.getReference(Remark.class, 4L);
            case "tag" -> em.getReference(Tag.class, "jpa");
            case "address" -> new Address("Oslo", 1);
            case "isbn" -> new Isbn("b", 10);
            case "isbns" -> List.of(new Isbn("b", 10), new Isbn("a", 9));
            case "uuid" -> new UUID(0, 2);
            case "letter" -> 'A';
            case "backslash" -> '\\';
            case "array" -> new Long[] {3L, 5L};
            case "small" -> (short) 3;
            case "timestamp" -> java.sql.Timestamp.valueOf(START.plusDays(20));
            case "sqldate" -> java.sql.Date.valueOf(START.toLocalDate().plusDays(20));
            case "cost" -> new Fleet.Money(150);
            case "year" -> Year.of(2003);
            case "offset" -> OffsetDateTime.parse("2024-03-01T14:03:00+02:00");
            case "calendar" ->
                GregorianCalendar.from(
                        ZonedDateTime.parse("2024-03-01T12:03:00Z").withZoneSameInstant(ZoneId.systemDefault()));
            case "bytes" -> new byte[] {1, 7};
            case "locale" -> Locale.UK;
            case "driver" -> em.getReference(Fleet.Driver.class, 3L);
            case "seat" -> new Press.SeatId("a", 10);
            case "dog" -> new Dog();
            case "type" -> Dog.class;
            case "types" -> List.of(Dog.class, Cat.class);
            default -> throw new IllegalArgumentException("PressData has no parameter " + name);
        };
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    private <T> T maybe(T value) {
        return random.nextInt(5) == 0 ? null : value;
    }

    private Address address() {
        return new Address(pick(List.of("Oslo", "Lima", "Pune")), maybe(random.nextInt(3)));
    }

    private void author(long id) {
        Author author = new Author();
        author.id = id;
        author.name = maybe(pick(WORDS));
        author.age = maybe(20 + 5 * random.nextInt(5));
        author.active = maybe(random.nextBoolean());
        author.address = id == 1 ? new Address("Oslo", 1) : maybe(address());
        author.mentor = authors.isEmpty() ? null : maybe(pick(authors));
        for (int i = random.nextInt(4); i > 0; i--) {
            author.nicknames.add(pick(WORDS.subList(0, 5)));
            author.scores.put(pick(List.of("ant", "go", "chess")), random.nextInt(5));
        }
        em.persist(author);
        authors.add(author);
        if (id % 3 != 1) {
            Profile profile = new Profile();
            profile.id = 100 + id;
            profile.bio = maybe(pick(WORDS));
            profile.author = author;
            em.persist(profile);
        }
    }

    private void post(long id) {
        Post post = new Post();
        LocalDateTime time = START.plusHours(31 * id).plusSeconds(id);
        post.id = id;
        post.title = maybe(pick(WORDS));
        post.views = random.nextInt(12) - 2;
        post.bytes = maybe(3_000_000_000L * random.nextInt(4));
        post.rating = maybe(pick(List.of(0.0, -0.0, 0.1, 0.2, 2.5, 3.0, -1.5)));
        post.weight = maybe(pick(List.of(1.1f, 2.5f, 3f)));
        post.price = maybe(new BigDecimal(pick(List.of("12.50", "0.00", "3.00", "-7.25", "100.10"))));
        post.pinned = random.nextBoolean();
        post.grade = maybe(pick(List.of('A', 'B', 'c')));
        post.token = maybe(new UUID(random.nextInt(2), random.nextInt(3)));
        post.status = maybe(pick(List.of(Status.values())));
        post.former = maybe(pick(List.of(Status.values())));
        post.published = maybe(time.toLocalDate());
        post.edited = maybe(time.plusDays(random.nextInt(40)));
        post.slot = maybe(time.toLocalTime());
        post.created = time.toInstant(ZoneOffset.UTC);
        post.reading = maybe(Duration.ofMinutes(random.nextInt(200)));
        post.stamp = maybe(Date.from(post.created));
        post.due = maybe(java.sql.Date.valueOf(time.toLocalDate()));
        post.note = maybe(pick(WORDS));
        post.picture = maybe(new Size(random.nextInt(3), 1 + random.nextInt(3)));
        post.author = maybe(pick(authors.subList(0, AUTHORS - 2)));
        for (int i = id == 3 ? 3 : random.nextInt(4); i > 0; i--) {
            post.tags.add(pick(tags.subList(0, 3)));
            post.lines.add(pick(WORDS));
            post.places.add(address());
            Remark remark = new Remark();
            remark.id = ++remarks;
            remark.text = maybe(pick(WORDS));
            remark.stars = maybe(random.nextInt(5));
            remark.post = post;
            remark.author = maybe(pick(authors));
            post.remarks.add(remark);
        }
        em.persist(post);
    }

    private void animal(long id) {
        Animal animal = List.of(new Animal(), new Dog(), new Puppy(), new Cat()).get((int) id % 4);
        animal.id = id;
        animal.name = maybe(pick(WORDS));
        animal.keeper = maybe(pick(authors.subList(0, 4)));
        if (animal instanceof Dog dog) {
            dog.breed = id == 1 ? null : pick(List.of("pug", "collie"));
            dog.walker = maybe(pick(authors));
        } else if (animal instanceof Cat cat) {
            cat.lives = maybe(random.nextInt(9));
        }
        em.persist(animal);
    }

    private void composites(int index) {
        Edition edition = new Edition();
        edition.id = new Isbn(index < 3 ? "a" : "b", 9 + index % 3);
        edition.copies = random.nextInt(4);
        em.persist(edition);
        Review review = new Review();
        review.id = new UUID(0, index);
        review.score = random.nextInt(4);
        review.edition = index == 2 ? null : edition;
        em.persist(review);
        Seat seat = new Seat();
        seat.hall = edition.id.code();
        seat.place = edition.id.printing();
        seat.guest = maybe(pick(WORDS));
        em.persist(seat);
    }

    private void shelf(long id) {
        Shelf shelf = new Shelf();
        shelf.id = id;
        for (long i = 1; i < id * 2 - 1; i++) {
            Book book = new Book();
            book.id = id * 10 - i;
            book.title = WORDS.get((int) i - 1);
            shelf.books.add(book);
            shelf.byTitle.put(book.title, book);
            shelf.byLabel.put(book.title, pick(authors));
        }
        em.persist(shelf);
    }
}
