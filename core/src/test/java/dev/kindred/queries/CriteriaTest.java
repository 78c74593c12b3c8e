package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.queries.Press.Animal;
import dev.kindred.queries.Press.Author;
import dev.kindred.queries.Press.Dog;
import dev.kindred.queries.Press.Post;
import dev.kindred.queries.Press.Remark;
import dev.kindred.queries.Press.Status;
import dev.kindred.queries.Press.Summary;
import jakarta.persistence.EntityGraph;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Tuple;
import jakarta.persistence.TypedQuery;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaDelete;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.CriteriaUpdate;
import jakarta.persistence.criteria.Expression;
import jakarta.persistence.criteria.Join;
import jakarta.persistence.criteria.JoinType;
import jakarta.persistence.criteria.MapJoin;
import jakarta.persistence.criteria.Nulls;
import jakarta.persistence.criteria.ParameterExpression;
import jakarta.persistence.criteria.Root;
import jakarta.persistence.criteria.Selection;
import jakarta.persistence.criteria.Subquery;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.ScrollMode;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;
import org.hibernate.query.KeyedResultList;
import org.hibernate.query.Order;
import org.hibernate.query.Page;
import org.hibernate.query.SelectionQuery;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Criteria queries, and the ways of taking results, against Hibernate on H2. */
class CriteriaTest {
    private static Providers providers;

    private interface Building {
        Selection<?> select(CriteriaBuilder cb, CriteriaQuery<Object> query, Root<Post> post);
    }

    @BeforeAll
    static void open() {
        providers = new Providers(Backend.MEMORY);
    }

    @AfterAll
    static void close() {
        providers.close();
    }

    private static void agreeOn(String name, int depth, boolean ordered, Function<EntityManager, List<?>> results) {
        providers.agree(name, em -> {
            List<String> rendered = new Rendering(em.getEntityManagerFactory(), depth).all(results.apply(em), ordered);
            assertThat(rendered).as(name).isNotEmpty();
            return rendered;
        });
    }

    private static void agreeOn(String name, Function<EntityManager, List<?>> results) {
        agreeOn(name, 0, true, results);
    }

    private static void agree(String name, Building building) {
        agreeOn(name, 0, name.contains("order"), em -> {
            CriteriaQuery<Object> query = em.getCriteriaBuilder().createQuery();
            return em.createQuery(query.select(building.select(em.getCriteriaBuilder(), query, query.from(Post.class))))
                    .getResultList();
        });
    }

    private static void agreeWhere(
            String name, BiFunction<CriteriaBuilder, Root<Post>, jakarta.persistence.criteria.Predicate> where) {
        agree(name, (cb, query, post) -> {
            query.where(where.apply(cb, post));
            return post;
        });
    }

    @Test
    void predicates() {
        agreeWhere("like", (cb, post) -> cb.like(cb.upper(post.get("title")), cb.upper(cb.literal("%\\%%")), '\\'));
        agreeWhere("not like", (cb, post) -> cb.notLike(post.get("title"), "an%"));
        agreeWhere("in", (cb, post) -> post.get("status").in(List.of(Status.LIVE, Status.GONE)));
        agreeWhere("not in", (cb, post) -> post.get("id").in(1L, 2L, 3L).not());
        agreeWhere(
                "in values", (cb, post) -> cb.in(post.get("title")).value("ant").value("bee"));
        agreeWhere(
                "not and",
                (cb, post) -> cb.and(cb.isTrue(post.get("pinned")), cb.gt(post.get("views"), 2))
                        .not());
        agreeWhere("false", (cb, post) -> cb.isFalse(post.get("pinned")));
        agreeWhere("not null", (cb, post) -> cb.isNotNull(post.get("author")));
        agreeWhere("empty junctions", (cb, post) -> cb.and(cb.conjunction(), cb.not(cb.disjunction())));
        agreeWhere("between", (cb, post) -> cb.between(post.get("price"), BigDecimal.ONE, BigDecimal.TEN));
        agreeWhere("mixed numbers", (cb, post) -> cb.gt(post.get("rating"), 1));
        agreeWhere("converted", (cb, post) -> cb.isTrue(post.get("author").get("active")));
        agreeWhere("member", (cb, post) -> cb.isMember("ant", post.<List<String>>get("lines")));
        agreeWhere("not empty", (cb, post) -> cb.isNotEmpty(post.<List<Remark>>get("remarks")));
        agreeWhere("size", (cb, post) -> cb.gt(cb.size(post.<List<Remark>>get("remarks")), 2));
        agreeWhere("as", (cb, post) -> cb.like(post.get("views").cast(String.class), "-%"));
        agreeWhere(
                "left join",
                (cb, post) -> cb.equal(
                        post.join("author", JoinType.LEFT).get("address").get("city"), "Oslo"));
        agreeWhere("embeddable", (cb, post) -> cb.equal(post.get("picture"), new Press.Size(1, 2)));
        agreeWhere(
                "1,500 alternatives",
                (cb, post) -> cb.or(IntStream.range(0, 1_500)
                        .mapToObj(i -> cb.and(cb.equal(post.get("id"), i), cb.equal(post.get("views"), i % 5)))
                        .toList()));
    }

    @Test
    void selections() {
        agree(
                "arithmetic",
                (cb, query, post) -> cb.array(
                        cb.quot(post.get("views"), 2),
                        cb.prod(post.get("views"), 1.5),
                        cb.neg(post.get("price")),
                        cb.toDouble(post.get("views")),
                        cb.mod(post.<Integer>get("views"), 3),
                        cb.diff(10, post.get("views")),
                        cb.round(post.<Double>get("rating"), 0),
                        cb.power(post.get("views"), 2)));
        agree(
                "strings",
                (cb, query, post) -> cb.array(
                        cb.concat(post.get("title"), "!"),
                        cb.trim(CriteriaBuilder.Trimspec.LEADING, 'a', post.get("title")),
                        cb.trim(post.get("title")),
                        cb.locate(post.get("title"), "t"),
                        cb.locate(post.get("title"), "e", 3),
                        cb.substring(post.get("title"), 2, 1),
                        cb.left(post.get("title"), 1),
                        cb.function("lower", String.class, post.get("title"))));
        agree(
                "choices",
                (cb, query, post) -> cb.array(
                        cb.selectCase()
                                .when(cb.isTrue(post.get("pinned")), "yes")
                                .otherwise("no"),
                        cb.selectCase(post.get("status")).when(Status.LIVE, 1).otherwise(0),
                        cb.selectCase()
                                .when(cb.isTrue(post.get("pinned")), Status.LIVE)
                                .otherwise(Status.GONE),
                        cb.coalesce(post.get("title"), "none"),
                        cb.<String>coalesce().value(post.get("title")).value(post.get("note")),
                        cb.nullif(post.get("views"), 3),
                        cb.literal(7),
                        cb.nullLiteral(String.class),
                        cb.extract(
                                jakarta.persistence.criteria.LocalDateField.MONTH, post.<LocalDate>get("published"))));
        agree("constructor", (cb, query, post) -> cb.construct(Summary.class, post.get("title"), post.get("views")));
        agree("index", (cb, query, post) -> post.joinList("lines").index());
        agree("map", (cb, query, post) -> {
            MapJoin<Object, Object, Object> scores = post.join("author").joinMap("scores");
            return cb.array(scores.key(), scores.value(), scores.entry());
        });
        agree("groups in order", (cb, query, post) -> {
            Expression<Long> count = cb.count(post);
            query.groupBy(post.get("status"))
                    .having(cb.gt(count, 1))
                    .orderBy(cb.desc(count), cb.asc(post.get("status"), Nulls.LAST));
            return cb.array(
                    post.get("status"),
                    count,
                    cb.countDistinct(post.get("author")),
                    cb.sum(post.<Integer>get("views")),
                    cb.sumAsLong(post.get("views")),
                    cb.avg(post.get("views")),
                    cb.greatest(post.<String>get("title")));
        });
        agree(
                "treat",
                (cb, query, post) -> cb.treat(post.join("author").<Author, Animal>joinSet("pets"), Dog.class)
                        .get("breed"));
        agree("entity join", (cb, query, post) -> {
            Join<Post, Author> author = post.join(Author.class, JoinType.LEFT);
            return cb.array(post, author.on(cb.equal(author.get("name"), post.get("title"))));
        });
    }

    @Test
    void subqueries() {
        agree("correlated root", (cb, query, post) -> {
            Subquery<Integer> stars = query.subquery(Integer.class);
            query.where(cb.gt(
                    post.get("views"),
                    cb.all(stars.select(stars.correlate(post).join("remarks").get("stars")))));
            return post;
        });
        agree("correlated join", (cb, query, post) -> {
            Subquery<Object> others = query.subquery(Object.class);
            Join<?, Object> other = others.correlate(post.join("author")).join("posts");
            query.where(cb.exists(others.select(other).where(cb.gt(other.get("views"), post.get("views")))));
            return post;
        });
        agree("in subquery", (cb, query, post) -> {
            Subquery<Post> remarked = query.subquery(Post.class);
            query.where(post.in(remarked.select(remarked.from(Remark.class).get("post"))));
            return post;
        });
    }

    @Test
    void parametersTakeNewValuesOnEachRun() {
        agreeOn("parameters", em -> {
            CriteriaBuilder cb = em.getCriteriaBuilder();
            CriteriaQuery<Tuple> query = cb.createTupleQuery();
            Root<Post> post = query.from(Post.class);
            ParameterExpression<String> title = cb.parameter(String.class);
            query.select(cb.tuple(post.get("id").alias("id"), post.get("author")))
                    .where(cb.or(
                            cb.equal(post.get("title"), title),
                            post.get("id").in(cb.parameter(Collection.class, "ids"))))
                    .orderBy(cb.asc(post.get("id")));
            TypedQuery<Tuple> typed = em.createQuery(query);
            return List.of(
                    typed.setParameter(title, "ant")
                            .setParameter("ids", List.of(1L))
                            .getResultList(),
                    typed.setParameter(title, "bee")
                            .setParameter("ids", List.of(2L, 3L, 4L))
                            .setFirstResult(1)
                            .setMaxResults(3)
                            .getResultList());
        });
    }

    @Test
    void aCriteriaQueryMayChangeBetweenUses() {
        agreeOn("reused", em -> {
            CriteriaBuilder cb = em.getCriteriaBuilder();
            CriteriaQuery<Long> query = cb.createQuery(Long.class);
            Root<Post> post = query.from(Post.class);
            query.select(cb.count(post));
            return IntStream.range(0, 4)
                    .mapToObj(views -> em.createQuery(query.where(cb.gt(post.get("views"), views)))
                            .getSingleResult())
                    .toList();
        });
    }

    @Test
    void bulkStatements() {
        agreeOn("criteria bulk", em -> {
            CriteriaBuilder cb = em.getCriteriaBuilder();
            CriteriaUpdate<Post> update = cb.createCriteriaUpdate(Post.class);
            Root<Post> post = update.from(Post.class);
            update.set(post.<Integer>get("views"), cb.sum(post.get("views"), 100))
                    .set("status", Status.GONE)
                    .set("title", null)
                    .where(cb.isTrue(post.get("pinned")));
            CriteriaDelete<Remark> delete = cb.createCriteriaDelete(Remark.class);
            delete.where(cb.isNull(delete.from(Remark.class).get("stars")));
            return List.of(
                    em.createQuery(update).executeUpdate(),
                    em.createQuery(delete).executeUpdate(),
                    em.createQuery("select p.views, p.status, p.title, size(p.remarks) from Post p order by p.id")
                            .getResultList());
        });
    }

    @Test
    void resultClasses() {
        String hql = "select p.title as t, p.views as v from Post p where p.title is not null order by p.id";
        for (Class<?> type : List.of(Summary.class, Tuple.class, Object[].class, List.class, Map.class)) {
            agreeOn("as " + type, em -> em.createQuery(hql, type).getResultList());
        }
        agreeOn(
                "one in an array",
                em -> em.createQuery("select p from Post p join p.tags order by p.id", Object[].class)
                        .getResultList());
        agreeOn(
                "positional",
                em -> em.createQuery("from Post p where p.views > ?1 and p.title <> ?2 order by p.id")
                        .setParameter(1, 3)
                        .setParameter(2, "ant")
                        .getResultList());
        agreeOn(
                "named",
                em -> em.createNamedQuery("Author.named", Author.class)
                        .setParameter("name", "b")
                        .getResultList());
        agreeOn(
                "every entity",
                0,
                false,
                em -> em.createQuery("from java.lang.Object").getResultList());
    }

    @Test
    void entityGraphsLoadWhatTheyName() {
        agreeOn("graph", 2, true, em -> {
            EntityGraph<Post> graph = em.createEntityGraph(Post.class);
            graph.addAttributeNodes("lines");
            graph.addSubgraph("tags");
            return em.createQuery("from Post p order by p.id", Post.class)
                    .setHint("jakarta.persistence.loadgraph", graph)
                    .setFirstResult(2)
                    .setMaxResults(4)
                    .getResultList();
        });
    }

    @Test
    void pagesOfFetchedCollectionsCountTheirOwners() {
        for (String order : List.of("p.id", "t.name, p.id")) {
            agreeOn(
                    "fetch page by " + order,
                    1,
                    true,
                    em -> em.createQuery("from Post p join fetch p.tags t order by " + order)
                            .setFirstResult(2)
                            .setMaxResults(5)
                            .getResultList());
        }
    }

    @Test
    void streamsAndScrolls() {
        String hql = "from Post p order by p.views, p.id";
        agreeOn(
                "stream",
                em -> em.createQuery(hql, Post.class)
                        .setFirstResult(3)
                        .setMaxResults(20)
                        .getResultStream()
                        .toList());
        agreeOn(
                "fetching stream",
                1,
                true,
                em -> em.createQuery("from Post p left join fetch p.tags order by p.id", Post.class)
                        .getResultStream()
                        .toList());
        agreeOn("scroll", em -> {
            try (ScrollableResults<Post> scroll =
                    em.unwrap(Session.class).createQuery(hql, Post.class).scroll(ScrollMode.SCROLL_INSENSITIVE)) {
                return List.of(
                        scroll.next(),
                        scroll.isFirst(),
                        scroll.get(),
                        scroll.scroll(5),
                        scroll.get(),
                        scroll.previous(),
                        scroll.getPosition(),
                        scroll.last(),
                        scroll.isLast(),
                        scroll.get(),
                        scroll.next(),
                        scroll.position(7),
                        scroll.get(),
                        scroll.first(),
                        scroll.get());
            }
        });
    }

    @Test
    void hibernatesOwnCountsAndKeyedPages() {
        agreeOn(
                "counts",
                em -> Stream.of(
                                "from Post p where p.views > 3",
                                "select distinct p.title from Post p",
                                "from Post p left join fetch p.tags")
                        .map(hql -> em.unwrap(Session.class)
                                .createSelectionQuery(hql, Object.class)
                                .getResultCount())
                        .toList());
        agreeOn("keyed", em -> {
            SelectionQuery<Post> query = em.unwrap(Session.class)
                    .createSelectionQuery("from Post p where p.pinned = :pinned", Post.class)
                    .setParameter("pinned", true);
            KeyedResultList<Post> first = query.getKeyedResultList(
                    Page.first(4).keyedBy(List.of(Order.desc(Post.class, "views"), Order.asc(Post.class, "id"))));
            return List.of(
                    first.getResultList(),
                    query.getKeyedResultList(first.getNextPage()).getResultList());
        });
    }

    @Test
    void queriesSeeUnflushedChanges() {
        agreeOn("flush", em -> {
            Post post = em.find(Post.class, 3L);
            post.lines.add("fresh");
            List<?> byElement = em.createQuery("from Post p where 'fresh' member of p.lines")
                    .getResultList();
            post.author = em.find(Author.class, 12L);
            List<?> byJoin = em.createQuery("select a from Author a join a.posts p where p.id = 3")
                    .getResultList();
            em.remove(post.remarks.remove(0));
            return List.of(
                    byElement,
                    byJoin,
                    em.createQuery("select size(p.remarks) from Post p where p.id = 3")
                            .getResultList());
        });
    }
}
