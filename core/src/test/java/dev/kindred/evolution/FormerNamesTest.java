package dev.kindred.evolution;

import static dev.kindred.evolution.Versions.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Queries;
import dev.kindred.annotations.FormerName;
import dev.kindred.annotations.WhenMissing;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Renamed attributes and classes, and defaults for new attributes. */
@SuppressWarnings("SameNameButDifferent") // each version has the same classes
class FormerNamesTest {
    enum Level {
        LOW,
        HIGH
    }

    static class First {
        @Embeddable
        static class Place {
            String city;
        }

        @Entity(name = "Post")
        static class Post {
            @Id
            long id;

            @Column(unique = true)
            String title;

            Place place;

            @ElementCollection
            List<Place> stops = new ArrayList<>();

            @OneToMany
            @JoinColumn
            @OrderColumn
            List<Tag> tags = new ArrayList<>();

            @OneToMany(cascade = CascadeType.ALL)
            List<Note> notes = new ArrayList<>();
        }

        @Entity(name = "Draft")
        static class Draft extends Post {}

        @Entity(name = "Tag")
        static class Tag {
            @Id
            long id;
        }

        @Entity(name = "Note")
        static class Note {
            @Id
            long id;
        }
    }

    static class Second {
        @Embeddable
        static class Place {
            @FormerName("city")
            String town;

            @WhenMissing("UK")
            String country;
        }

        @Entity(name = "Article")
        @FormerName("Post")
        static class Article {
            @Id
            long id;

            @FormerName("title")
            @Column(unique = true)
            String headline;

            @FormerName("place")
            Place origin;

            @ElementCollection
            List<Place> stops = new ArrayList<>();

            @FormerName("tags")
            @OneToMany
            @JoinColumn
            @OrderColumn
            List<Tag> labels = new ArrayList<>();

            @OneToMany(cascade = CascadeType.ALL)
            List<Note> notes = new ArrayList<>();

            @WhenMissing("5")
            int score;

            @WhenMissing("HIGH")
            Level level;
        }

        @Entity(name = "Sketch")
        @FormerName("Draft")
        static class Sketch extends Article {}

        @Entity(name = "Tag")
        static class Tag {
            @Id
            long id;
        }

        @Entity(name = "Note")
        static class Note {
            @Id
            long id;
        }
    }

    private final Versions versions = new Versions(Backend.MEMORY);

    @BeforeEach
    void storeWithTheFirst() {
        versions.as(First.class, em -> {
            for (long id = 1; id <= 2; id++) {
                First.Post post = id == 1 ? new First.Post() : new First.Draft();
                post.id = id;
                post.title = "t" + id;
                post.place = new First.Place();
                post.place.city = "c" + id;
                post.stops.add(post.place);
                for (long tagId : List.of(id * 10 + 1, id * 10)) {
                    First.Tag tag = new First.Tag();
                    tag.id = tagId;
                    em.persist(tag);
                    post.tags.add(tag);
                }
                post.notes.add(new First.Note());
                post.notes.get(0).id = id;
                em.persist(post);
            }
        });
    }

    @AfterEach
    void close() {
        versions.closeSound();
    }

    @Test
    void oldEntitiesLoadFilterSortAndGroupUnderTheNewNames() {
        versions.as(Second.class, em -> {
            assertThat(
                            rows(
                                    em,
                                    "select headline, origin.town, origin.country, score, level from Article where headline > 't' order by origin.town desc"))
                    .containsExactly("t2 c2 UK 5 HIGH", "t1 c1 UK 5 HIGH");
            assertThat(
                            rows(
                                    em,
                                    "select s.country, count(*) from Article a join a.stops s where s.town like 'c%' and s.country = 'UK' group by s.country"))
                    .containsExactly("UK 2");
            assertThat(rows(em, "select id from Sketch where score = 5 and level = HIGH and origin.country = 'UK'"))
                    .containsExactly("2");
            Second.Article article = em.find(Second.Article.class, 2L);
            assertThat(article).isInstanceOf(Second.Sketch.class);
            assertThat(article.labels).extracting(tag -> tag.id).containsExactly(21L, 20L);
            assertThat(article.notes).hasSize(1);
            assertThat(List.of(article.stops.get(0).town, article.stops.get(0).country, article.score, article.level))
                    .containsExactly("c2", "UK", 5, Level.HIGH);
        });
    }

    @Test
    void afterASaveOnlyTheNewNameIsStored() {
        versions.as(Second.class, em -> em.find(Second.Article.class, 1L).score++);
        assertThat(versions.rows(Second.class, "select headline, score from Article where id = 1"))
                .containsExactly("t1 6");
        try (Datastore datastore = versions.store.open()) {
            assertThat(datastore.get(Key.of("Post", 1)).orElseThrow().properties())
                    .containsEntry("headline", "t1")
                    .doesNotContainKey("title");
        }
    }

    @Test
    void aNullThatWasStoredIsNotTheDefault() {
        versions.as(Second.class, em -> {
            em.find(Second.Article.class, 1L).level = null;
            em.find(Second.Article.class, 2L).origin.town = null;
        });
        assertThat(versions.rows(Second.class, "select id from Article where level is null"))
                .containsExactly("1");
        assertThat(versions.rows(Second.class, "select level, origin.country from Article order by level"))
                .containsExactly("null UK", "HIGH UK");
    }

    @Test
    void bothVersionsRunSideBySideAndKeepOneUniqueConstraint() {
        try (EntityManagerFactory first = versions.open(First.class);
                EntityManagerFactory second = versions.open(Second.class)) {
            second.runInTransaction(em -> {
                Second.Article article = em.find(Second.Article.class, 1L);
                article.headline = "new";
                article.origin.town = "Leeds";
                article.score = 9;
                Collections.reverse(article.labels);
            });
            first.runInTransaction(em -> {
                First.Post post = em.find(First.Post.class, 1L);
                assertThat(List.of(post.title, post.place.city, post.tags.get(0).id))
                        .containsExactly("new", "Leeds", 10L);
                post.title = "older";
                assertThat(rows(em, "select id from Post where title = 'older' and place.city = 'Leeds'"))
                        .containsExactly("1");
            });
            second.runInTransaction(em -> assertThat(rows(em, "select score from Article where headline = 'older'"))
                    .containsExactly("9"));
            assertThatThrownBy(() ->
                            second.runInTransaction(em -> em.find(Second.Article.class, 2L).headline = "older"))
                    .hasStackTraceContaining("same values");
        }
        assertThat(versions.rows(
                        First.class,
                        "select p.title, t.id from Post p join p.tags t where index(t) = 0 order by p.title"))
                .containsExactly("older 10", "t2 21");
    }

    @Entity(name = "Article")
    @jakarta.persistence.Table(name = "articles")
    static class Forgetful {
        @Id
        long id;
    }

    @Entity(name = "Post")
    static class Reusing {
        @Id
        long id;

        @FormerName("title")
        String headline;

        String title;
    }

    @Entity(name = "Post")
    static class Mistyped {
        @Id
        long id;

        int title;
    }

    @Entity(name = "Post")
    static class BadDefault {
        @Id
        long id;

        @WhenMissing("many")
        int score;
    }

    @Test
    void mistakesNameTheirRemedy() {
        versions.open(Second.class).close();
        assertThatThrownBy(() -> versions.open(Forgetful.class))
                .hasMessageContaining("Give the class @FormerName(\"Post\")");
        assertThatThrownBy(() -> versions.open(Reusing.class)).hasMessageContaining("two names of one stored property");
        assertThatThrownBy(() -> versions.open(BadDefault.class))
                .hasMessageContaining("@WhenMissing(\"many\"), which is no int");
        for (String query : List.of(
                "select count(*) from Post where title < 5",
                "select id from Post order by title",
                "select sum(title) from Post",
                "from Post where id = 1")) {
            assertThatThrownBy(() -> versions.rows(Mistyped.class, query))
                    .as(query)
                    .hasMessageContainingAll("Post(1)", "holds a String", "Datastore.rewrite");
        }
    }

    static class TwoWay {
        @Entity(name = "Post")
        static class Post {
            @Id
            long id;

            @OneToMany(mappedBy = "post")
            List<Tag> tags;

            @Column(name = "id", insertable = false, updatable = false)
            Long number;
        }

        @Entity(name = "Draft")
        static class Draft extends Post {}

        @Entity(name = "Tag")
        static class Tag {
            @Id
            long id;

            @ManyToOne
            Post post;
        }
    }

    @Test
    void aCollectionGainsItsOtherSideAndAColumnASecondAttribute() {
        assertThat(versions.rows(
                        TwoWay.class, "select t.id, t.post.number from Tag t where t.post.number = 2 order by t.id"))
                .containsExactly("20 2", "21 2");
    }

    @Entity(name = "Post")
    @NamedQuery(name = "best", query = "select id from Post where place.city = :city order by title desc")
    static class Queried {
        @Id
        long id;

        String title;
        First.Place place;
    }

    @Test
    void aNamedQueryGetsItsIndexAtBoot() {
        versions.as(Queried.class, em -> em.unwrap(Datastore.class).awaitIndexes());
        versions.as(
                Queried.class,
                em -> assertThat(Queries.explain(em.createNamedQuery("best").setParameter("city", "c1"))
                                .indexes())
                        .map(Object::toString)
                        .containsExactly("Post(place.city, title desc)"));
    }
}
