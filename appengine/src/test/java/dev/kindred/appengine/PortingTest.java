package dev.kindred.appengine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.appengine.api.datastore.Blob;
import com.google.appengine.api.datastore.Category;
import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.EntityNotFoundException;
import com.google.appengine.api.datastore.KeyFactory;
import com.google.appengine.api.datastore.Link;
import com.google.appengine.api.datastore.Rating;
import com.google.appengine.api.datastore.Text;
import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Owned;
import dev.kindred.annotations.Parent;
import dev.kindred.annotations.Unindexed;
import dev.kindred.annotations.Unowned;
import dev.kindred.annotations.WebSafeKey;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Classes ported as docs/app-engine.md says, on entities that the bridge wrote before the provider first started and that need no conversion. */
class PortingTest {
    private static final Instant WHEN = Instant.parse("2012-03-04T05:06:07.089Z");
    private static final Key POST = Key.of("Post", 1);

    private final String url = Backend.MEMORY.create().url();
    private final AppEngineBridge bridge =
            AppEngineBridge.install(url, Map.of(AppEngineBridge.APPLICATION_ID, "s~old-app"));
    private final DatastoreService service = DatastoreServiceFactory.getDatastoreService();
    private final com.google.appengine.api.datastore.Key oldPost = KeyFactory.createKey("Post", 1);
    private final com.google.appengine.api.datastore.Key ada = KeyFactory.createKey("Author", "ada");
    private EntityManagerFactory factory;

    @Entity(name = "Author")
    @Unindexed
    static class Author {
        @Id
        String name;

        @Indexed
        String city;

        String motto;
    }

    @Entity(name = "Post")
    static class Post {
        @Id
        @GeneratedValue
        Key key;

        String title;

        @Lob
        String body;

        @Lob
        byte[] picture;

        String link;
        int rating;
        Date posted;
        Instant edited;
        BigDecimal price;

        @Enumerated(EnumType.STRING)
        DayOfWeek day;

        @Version
        @Column(name = "VERSION")
        long version;

        @ElementCollection
        List<String> tags = new ArrayList<>();

        @ManyToOne
        Author author;

        @ManyToMany
        @Unowned
        List<Author> readers = new ArrayList<>();

        @OneToMany(orphanRemoval = true)
        @Owned
        List<Comment> comments = new ArrayList<>();
    }

    @Entity(name = "Comment")
    static class Comment {
        @Id
        @GeneratedValue
        Key key;

        String text;
    }

    @Entity(name = "Vote")
    static class Vote {
        @Id
        @GeneratedValue
        Key key;

        @Parent
        @ManyToOne
        Post post;
    }

    @Entity(name = "Vote")
    static class NumberedVote {
        @Id
        Long id;

        @Parent
        @ManyToOne
        Post post;
    }

    @Entity(name = "Note")
    static class Note {
        @Id
        @GeneratedValue
        @WebSafeKey
        String key;

        String text;
    }

    private static com.google.appengine.api.datastore.Entity old(
            com.google.appengine.api.datastore.Key key, Map<String, ?> properties) {
        var entity = new com.google.appengine.api.datastore.Entity(key);
        properties.forEach(entity::setProperty);
        return entity;
    }

    @BeforeEach
    void writeThroughTheBridge() {
        var post = old(
                oldPost,
                Map.of(
                        "body",
                        new Text("Hello"),
                        "picture",
                        new Blob(new byte[] {1, -1}),
                        "link",
                        new Link("https://example.org/"),
                        "rating",
                        new Rating(7),
                        "posted",
                        Date.from(WHEN),
                        "edited",
                        Date.from(WHEN),
                        "price",
                        1.5,
                        "day",
                        "MONDAY",
                        "VERSION",
                        3,
                        "tags",
                        List.of(new Category("java"), "jpa")));
        post.setUnindexedProperty("title", "First");
        post.setProperty("author", ada);
        post.setProperty("readers", List.of(ada));

        service.put(List.of(
                post,
                old(KeyFactory.createKey("Post", 2), Map.of("tags", List.of(), "readers", List.of())),
                old(ada, Map.of("city", "London")),
                old(oldPost.getChild("Comment", 1), Map.of("text", "one")),
                old(oldPost.getChild("Comment", 2), Map.of("text", "two")),
                old(oldPost.getChild("Vote", 5), Map.of()),
                old(oldPost.getChild("Note", 1), Map.of("text", "old"))));
    }

    @AfterEach
    void close() {
        if (factory != null) {
            factory.close();
        }
        bridge.close();
    }

    private void ported(Consumer<EntityManager> work) {
        if (factory == null) {
            factory = Kindred.open(url, Author.class, Post.class, Comment.class, Vote.class, Note.class);
        }
        Kindred.runInTransaction(factory, work);
    }

    @Test
    void appEnginesValuesLoad() {
        ported(em -> {
            Post post = em.find(Post.class, POST);
            assertThat(post)
                    .extracting("title", "body", "link", "rating", "edited", "price", "day", "version")
                    .containsExactly(
                            "First",
                            "Hello",
                            "https://example.org/",
                            7,
                            WHEN,
                            new BigDecimal("1.5"),
                            DayOfWeek.MONDAY,
                            3L);
            assertThat(post.picture).containsExactly(1, -1);
            assertThat(post.posted.toInstant()).isEqualTo(WHEN);
            assertThat(post.tags).containsExactly("java", "jpa");
            assertThat(post.author.city).isEqualTo("London");
            assertThat(post.readers).containsExactly(post.author);

            Post bare = em.find(Post.class, Key.of("Post", 2));
            assertThat(bare.tags).isEmpty();
            assertThat(bare.readers).isEmpty();
        });
    }

    @Test
    void queriesFindThem() {
        Map<String, Object> conditions = Map.of(
                "p.title = :v",
                "First",
                "p.link = :v",
                "https://example.org/",
                "p.rating > :v",
                6,
                "p.posted = :v",
                Date.from(WHEN),
                "p.edited >= :v",
                WHEN,
                "p.day = :v",
                DayOfWeek.MONDAY,
                "p.author.name = :v",
                "ada",
                ":v member of p.tags",
                "java");
        ported(em -> conditions.forEach((condition, value) -> assertThat(
                        em.createQuery("select p.key from Post p where " + condition, Key.class)
                                .setParameter("v", value)
                                .getResultList())
                .as(condition)
                .containsExactly(POST)));
    }

    private EntityManagerFactory openWithNumberedVotes() {
        return Kindred.open(url, Author.class, Post.class, Comment.class, NumberedVote.class);
    }

    @Test
    void aPlainIdIsRefusedForChildrenThatExistAndServesLaterOnes() {
        assertThatThrownBy(this::openWithNumberedVotes).hasMessageContaining("Vote");
        assertThat(bridge.datastore().count(Query.kind("Vote"))).isEqualTo(1);

        service.delete(oldPost.getChild("Vote", 5));
        factory = openWithNumberedVotes();
        service.put(old(oldPost.getChild("Vote", 6), Map.of()));
        ported(em -> assertThat(em.find(NumberedVote.class, 6L).post).isSameAs(em.find(Post.class, POST)));
    }

    @Test
    void childrenInAnotherNamespaceCountAsExisting() {
        service.delete(oldPost.getChild("Vote", 5));
        Key elsewhere = POST.child("Vote", 1).inNamespace("tenant");
        service.put(old(KeyFactory.stringToKey(elsewhere.toWebSafe("s~old-app")), Map.of()));

        assertThatThrownBy(this::openWithNumberedVotes).hasMessageContaining("Vote");
        assertThat(bridge.datastore().get(elsewhere)).isPresent();
    }

    @Test
    void childrenAreFoundUnderTheirParentAndGoWithIt() {
        ported(em -> {
            Post post = em.find(Post.class, POST);
            assertThat(post.comments).extracting(comment -> comment.text).containsExactly("one", "two");
            assertThat(em.find(Comment.class, POST.child("Comment", 2))).isSameAs(post.comments.get(1));
            assertThat(em.find(Vote.class, POST.child("Vote", 5)).post).isSameAs(post);
            post.comments.remove(0);
        });
        assertThat(bridge.datastore().count(Query.kind("Comment"))).isEqualTo(1);

        ported(em -> em.remove(em.find(Post.class, POST)));
        assertThat(bridge.datastore().list(Query.anyKind().under(POST)))
                .extracting(entity -> entity.key().kind())
                .containsExactly("Note");
    }

    @Test
    void aWebSafeKeyOfTheOldApplicationFindsItsEntity() {
        String text = KeyFactory.keyToString(oldPost.getChild("Note", 1));
        ported(em -> {
            Note note = em.find(Note.class, text);
            assertThat(Key.fromWebSafe(note.key)).isEqualTo(POST.child("Note", 1));
            note.text = "new";
        });

        assertThat(bridge.datastore().list(Query.kind("Note")))
                .extracting(entity -> entity.getString("text"))
                .containsExactly("new");
    }

    @Test
    void aKeyStringOfTheOldApplicationNamesTheSameInstance() {
        String text = KeyFactory.keyToString(oldPost.getChild("Note", 1));
        ported(em -> assertThat(em.find(Note.class, text))
                .isSameAs(em.createQuery("from Note", Note.class).getSingleResult()));
    }

    @Test
    void aSaveKeepsTheValuesThatItDoesNotChange() throws EntityNotFoundException {
        var before = service.get(oldPost);
        ported(em -> em.find(Post.class, POST).title = "Renamed");

        before.setProperty("title", "Renamed");
        before.setProperty("VERSION", 4L);
        assertThat(service.get(oldPost).getProperties()).isEqualTo(before.getProperties());
    }

    @Test
    void aChangedValueLosesAppEnginesType() throws EntityNotFoundException {
        ported(em -> {
            Post post = em.find(Post.class, POST);
            post.body = "Short";
            post.link = "https://example.com/";
        });

        assertThat(service.get(oldPost).getProperties())
                .containsEntry("body", "Short")
                .containsEntry("link", "https://example.com/");
    }

    @Test
    void newEntitiesTakeFreeIdsAndNoneOverwrites() {
        Post added = new Post();
        ported(em -> em.persist(added));
        Author twin = new Author();
        twin.name = "ada";

        assertThat(added.key).isEqualTo(Key.of("Post", 3));
        assertThatThrownBy(() -> ported(em -> em.persist(twin))).hasStackTraceContaining("EntityExistsException");
    }

    @Test
    void theMappingDecidesWhatIsIndexed() {
        Author grace = new Author();
        grace.name = "grace";
        grace.city = "Arlington";
        grace.motto = "Ask forgiveness";
        ported(em -> em.persist(grace));

        assertThat(service.get(List.of(KeyFactory.createKey("Author", "grace"))).values())
                .singleElement()
                .matches(entity -> !entity.isUnindexedProperty("city") && entity.isUnindexedProperty("motto"));
    }

    @Test
    void theIndexFileServesTheProvider(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("index.yaml"),
                "indexes: [{kind: Author, properties: [{name: city}, {name: motto}]}]");
        factory = Kindred.open(url, Map.of("kindred.indexes", file), Author.class);

        assertThat(bridge.datastore().kinds())
                .flatMap(KindSchema::indexes)
                .contains(Index.of("Author", Sort.asc("city"), Sort.asc("motto")));
    }

    @Test
    void theCursorHintResumesAQuery() {
        String all = "from Comment c order by c.text";
        ported(em -> {
            Cursor cursor =
                    Queries.page(em.createQuery(all, Comment.class), 1, null).next();
            assertThat(em.createQuery(all, Comment.class)
                            .setHint("kindred.cursor", cursor.toString())
                            .getResultList())
                    .extracting(comment -> comment.text)
                    .containsExactly("two");
        });
    }
}
