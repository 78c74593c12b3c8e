package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;
import static dev.kindred.sqlmapping.Outcomes.sorted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderBy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Session;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.FilterJoinTable;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.SQLJoinTableRestriction;
import org.hibernate.annotations.SQLOrder;
import org.hibernate.annotations.SQLRestriction;
import org.junit.jupiter.api.Test;

/** Restrictions, filters and SQL orders, compared with Hibernate on H2. */
class RestrictionsTest {
    enum State {
        DRAFT,
        LIVE,
        GONE
    }

    @Entity(name = "Author")
    @SQLRestriction("banned = false")
    @FilterDef(
            name = "region",
            parameters = @ParamDef(name = "region", type = String.class),
            defaultCondition = "region = :region",
            applyToLoadByKey = true)
    @Filter(name = "region")
    static class Author extends Named {
        boolean banned;
        String region = "north";

        @NaturalId
        long number;

        @OneToMany(mappedBy = "author")
        @SQLOrder("stars desc nulls first, id")
        List<Post> posts = new ArrayList<>();

        @OneToOne(mappedBy = "author")
        Profile profile;
    }

    @Entity(name = "Profile")
    @SQLRestriction("name not like '%2'")
    static class Profile extends Named {
        @OneToOne(fetch = FetchType.LAZY)
        Author author;
    }

    @Entity(name = "Post")
    @SQLRestriction("state in ('DRAFT', 'LIVE')")
    @FilterDef(name = "stars", parameters = @ParamDef(name = "least", type = Integer.class))
    @FilterDef(name = "ids", parameters = @ParamDef(name = "ids", type = Long.class))
    @Filter(name = "stars", condition = "(stars >= :least or stars is null)")
    @Filter(name = "ids", condition = "{alias}.id in (:ids)", deduceAliasInjectionPoints = false)
    static class Post extends Named {
        @Enumerated(EnumType.STRING)
        State state = State.LIVE;

        Integer stars;

        @ManyToOne
        Author author;

        @ManyToOne(fetch = FetchType.LAZY)
        Author editor;

        @OneToMany(mappedBy = "post", cascade = CascadeType.ALL, orphanRemoval = true)
        @SQLRestriction("score between 0 and 9")
        @Filter(name = "stars", condition = "score >= :least")
        @OrderBy("score_2 desc, id")
        List<Reply> replies = new ArrayList<>();

        @OneToMany
        @JoinColumn(name = "linked_from")
        @SQLRestriction("score <> 3")
        Set<Reply> links = new HashSet<>();

        @ManyToMany
        @JoinTable(
                name = "post_tag",
                joinColumns = @JoinColumn(name = "post_id"),
                inverseJoinColumns = @JoinColumn(name = "tag_id"))
        @SQLJoinTableRestriction("tag_id <> 4")
        @Filter(name = "stars", condition = "id >= :least")
        @FilterJoinTable(name = "ids", condition = "tag_id in (:ids)")
        Set<Tag> tags = new HashSet<>();

        @ElementCollection
        @Column(name = "word")
        @SQLRestriction("word not like 'x%'")
        @SQLOrder("word desc")
        List<String> words = new ArrayList<>();

        @ElementCollection
        @MapKeyColumn(name = "code")
        @SQLRestriction("code <> 'b'")
        @Filter(name = "stars", condition = "amount >= :least")
        Map<String, Price> prices = new HashMap<>();
    }

    @Embeddable
    record Price(int amount) {}

    @Entity(name = "Reply")
    @SQLRestriction("dtype <> 'Spam' and (hidden is null or not hidden)")
    static class Reply extends Named {
        int score;

        @Column(name = "score_2")
        int rank;

        @ManyToOne(optional = false)
        Post post;
    }

    @Entity(name = "Spam")
    static class Spam extends Reply {}

    @Entity(name = "Quote")
    static class Quote extends Reply {
        boolean hidden;
    }

    @Entity(name = "Tag")
    @SQLRestriction("id <> 2")
    static class Tag extends Named {
        @ManyToMany(mappedBy = "tags")
        Set<Post> posts = new HashSet<>();
    }

    private static final List<Class<?>> CLASSES =
            List.of(Author.class, Profile.class, Post.class, Reply.class, Spam.class, Quote.class, Tag.class);

    private static void fill(EntityManager em) {
        List<Author> authors = new ArrayList<>();
        List<Tag> tags = new ArrayList<>();
        for (int id = 1; id <= 4; id++) {
            Author author = persist(em, new Author(), id, each -> {
                each.number = each.id;
                each.banned = each.id == 3;
                each.region = each.id == 4 ? "south" : "north";
            });
            authors.add(author);
            persist(em, new Profile(), id, profile -> profile.author = author);
            tags.add(persist(em, new Tag(), id, tag -> {}));
        }
        for (int id = 1; id <= 8; id++) {
            int n = id;
            Post post = persist(em, new Post(), id, each -> {
                each.state = State.values()[n % 3];
                each.stars = n == 7 ? null : n % 5;
                each.author = n == 4 ? null : authors.get(n % 4);
                each.editor = authors.get((n + 1) % 4);
                each.tags.addAll(tags.subList(n % 4, 4));
                each.words.addAll(List.of("x", "a", "m", "xy").subList(0, n % 5));
                each.prices.putAll(Map.of("a", new Price(n), "b", new Price(5), "c", new Price(1)));
            });
            for (int i = 0; i < n % 6; i++) {
                int place = i;
                Reply reply =
                        persist(em, i == 1 ? new Spam() : i == 2 ? new Quote() : new Reply(), 10L * id + i, each -> {
                            each.post = post;
                            each.score = 3 * place + n % 2 - 1 + n / 4;
                            each.rank = place % 2;
                            if (each instanceof Quote quote) {
                                quote.hidden = n == 4;
                            }
                        });
                post.replies.add(reply);
                post.links.add(reply);
            }
        }
    }

    private static final String QUERIES = """
    from Author
    select count(*) from Post
    select max(id) from Post
    select name from Reply
    select name from Quote
    select name from Spam
    select name from Post order by stars nulls last, id
    select name from Post where id in (1, 2, 3)
    select p.name, a.name from Post p join p.author a
    select p.name, a.name from Post p left join p.author a
    select p.name, a.name from Post p right join p.author a
    select p.name, a.name from Post p left join Author a on a.id = p.stars
    select p.name, p.author.name from Post p
    select p.name, p.author.id from Post p
    select p.name from Post p where fk(p.author) = 3
    select p.name from Post p where p.author.id = 3
    select p.name from Post p where p.author is null
    select p.name from Post p where p.editor is not null
    select p.name from Post p, Author a where p.editor = a
    select count(p.author) from Post p
    select a.name, a.profile.name from Author a
    select a.name from Author a where a.profile is null
    select a.name, p.name from Author a join a.posts p
    select a.name, p.name from Author a left join a.posts p
    select p.name, r.name from Post p left join p.replies r
    select p.name, r.name from Post p join p.links r
    select p.name, t.name from Post p join p.tags t
    select p.name, t.name from Post p left join p.tags t
    select t.name, p.name from Tag t join t.posts p
    select p.name, w from Post p left join p.words w
    select p.name, key(c), c.amount from Post p join p.prices c
    select name, size(replies), size(links), size(words), size(prices) from Post
    select name, size(tags) from Post
    select name, size(posts) from Tag
    select name from Post where replies is empty
    select name from Post where tags is empty
    select name from Post where 'x' member of words or 'm' member of words
    select p.name, t.name from Post p, Tag t where t member of p.tags
    select p.name, r.name from Post p, Reply r where r member of p.links
    select name from Author a where exists (from Post p where p.author = a and p.stars < 3)
    select name from Author where id in (select stars from Post)
    select a.name, (select count(*) from a.posts) from Author a
    select p.name from Post p where p.author is null or p.stars = 1
    select count(*) from Post p group by p.author
    select p.name from Post p left join p.author a where a is null
    select p.name from Post p left join p.author a where p.author is null
    select p.name, p.author.id from Post p left join p.author a
    select p.name, p.author.name from Post p left join p.author a
    select p.name from Post p left join p.editor where p.editor is null or p.editor.id = 1
    select p.name from Post p order by p.editor, p.id
    update Post set name = 'new' where author is null
    update Post set name = 'new' where author.id = 3
    delete from Reply where post.id = 2
    update Post set name = 'new'
    update Author set name = 'new' where id > 1
    delete from Reply
    """;

    private static void reads(Outcomes outcomes) {
        outcomes.statements(QUERIES);
        for (long each = 1; each <= 8; each++) {
            long id = each;
            outcomes.see("author " + id, em -> {
                Author author = em.find(Author.class, id);
                return author == null ? null : Arrays.asList(author.profile, author.posts);
            });
            outcomes.see(
                    "number " + id,
                    em -> em.unwrap(Session.class)
                            .bySimpleNaturalId(Author.class)
                            .load(id));
            outcomes.see("post " + id, em -> {
                Post post = em.find(Post.class, id);
                return post == null
                        ? null
                        : Arrays.asList(post.author, post.replies, post.links, post.tags, post.words, post.prices);
            });
            outcomes.see("editor " + id, em -> {
                Post post = em.find(Post.class, id);
                return post == null ? null : post.editor.toString();
            });
            outcomes.see(
                    "fetched " + id,
                    em -> em
                            .createQuery(
                                    "from Post p left join fetch p.author left join fetch p.editor left join fetch p.replies where p.id = "
                                            + id,
                                    Post.class)
                            .getResultList()
                            .stream()
                            .map(post -> Arrays.asList(post.author, post.editor, post.replies))
                            .toList());
        }
        outcomes.see("several", em -> em.unwrap(Session.class).findMultiple(Tag.class, List.of(1L, 2L, 3L)));
        outcomes.see("inverse", em -> sorted(em.find(Tag.class, 3L).posts));
    }

    @Test
    void readsLeaveOutWhatIsRestrictedOrFiltered() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            story.step(RestrictionsTest::fill);
            reads(new Outcomes(story));
            story.see("by stars");
            reads(new Outcomes(
                    story, em -> em.unwrap(Session.class).enableFilter("stars").setParameter("least", 2)));
            story.see("by ids");
            reads(new Outcomes(
                    story,
                    em -> em.unwrap(Session.class).enableFilter("ids").setParameterList("ids", List.of(1L, 3L, 4L))));
            story.see("by region");
            reads(new Outcomes(
                    story, em -> em.unwrap(Session.class).enableFilter("region").setParameter("region", "north")));
            new Outcomes(story, em -> em.unwrap(Session.class).enableFilter("stars")).statements("from Post");
        });
    }

    @Test
    void aWriteKeepsTheElementsThatAFilterHides() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            story.step(RestrictionsTest::fill);
            story.step(em -> {
                em.unwrap(Session.class).enableFilter("stars").setParameter("least", 3);
                Post post = em.find(Post.class, 4L);
                post.tags.clear();
                post.replies.clear();
                post.links.clear();
                post.prices.remove("a");
                post.prices.put("d", new Price(9));
            });
            reads(new Outcomes(story));
        });
    }

    @Test
    void clearingACollectionKeepsWhatItsRestrictionHides() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, CLASSES)) {
            factory.runInTransaction(RestrictionsTest::fill);
            factory.runInTransaction(em -> {
                em.find(Post.class, 4L).words = new ArrayList<>(List.of("b"));
                em.find(Post.class, 3L).words.clear();
            });
            factory.runInTransaction(em -> {
                Datastore datastore = em.unwrap(Datastore.class);
                assertThat(datastore.get(Key.of("Post", 4)).orElseThrow().get("words"))
                        .isEqualTo(List.of("b", "x", "xy"));
                assertThat(datastore.get(Key.of("Post", 3)).orElseThrow().get("words"))
                        .isEqualTo(List.of("x"));
            });
        }
    }
}
