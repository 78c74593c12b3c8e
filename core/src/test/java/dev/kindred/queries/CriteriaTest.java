package dev.kindred.queries;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.queries.Press.Animal;
import dev.kindred.queries.Press.Author;
import dev.kindred.queries.Press.Dog;
import dev.kindred.queries.Press.Post;
import dev.kindred.queries.Press.Remark;
import dev.kindred.queries.Press.Status;
import dev.kindred.queries.Press.Summary;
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
import jakarta.persistence.criteria.Path;
import jakarta.persistence.criteria.Root;
import jakarta.persistence.criteria.Selection;
import jakarta.persistence.criteria.Subquery;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hibernate.query.SortDirection;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.hibernate.query.criteria.JpaExpression;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Criteria queries against Hibernate on H2. */
class CriteriaTest {
    @AutoClose
    private static final Providers PROVIDERS = new Providers(Backend.MEMORY);

    private interface Building {
        Selection<?> select(CriteriaBuilder cb, CriteriaQuery<Object> query, Root<Post> post);
    }

    private static void agreeOn(String name, Function<EntityManager, List<?>> results) {
        PROVIDERS.agree(name, 0, true, results);
    }

    private static void agree(String name, Building building) {
        PROVIDERS.agree(name, 0, name.contains("order"), em -> {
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
    void queriesThatDifferInOneDetailDoNotShareAPlan() {
        for (Number divisor : List.<Number>of(2, 2.0, 3, 2L, new BigDecimal("2.0"), 2)) {
            agree(
                    "divided by " + divisor + divisor.getClass(),
                    (cb, query, post) ->
                            cb.quot(post.<Integer>get("views"), ((HibernateCriteriaBuilder) cb).value(divisor)));
        }
        for (boolean ignoreCase : List.of(false, true, false)) {
            agree("order, ignoring case: " + ignoreCase, (cb, query, post) -> {
                query.orderBy(
                        ((HibernateCriteriaBuilder) cb)
                                .sort(
                                        (JpaExpression<?>) post.get("title"),
                                        SortDirection.ASCENDING,
                                        Nulls.FIRST,
                                        ignoreCase),
                        cb.asc(post.get("id")));
                return post.get("title");
            });
        }
        for (int[] bounds : new int[][] {{1, 1}, {1, 5}, {3, 3}, {0, 2}}) {
            agreeWhere(
                    "between " + Arrays.toString(bounds),
                    (cb, post) -> cb.between(post.get("views"), bounds[0], bounds[1]));
        }
        for (int third : new int[] {0, 1}) {
            agreeWhere("reusing parameter " + third, (cb, post) -> {
                List<Expression<Integer>> values =
                        List.of(((HibernateCriteriaBuilder) cb).value(0), ((HibernateCriteriaBuilder) cb).value(3));
                Path<Integer> views = post.get("views");
                return cb.and(
                        cb.ge(views, values.get(0)), cb.le(views, values.get(1)), cb.equal(views, values.get(third)));
            });
        }
        agree("two as an array", (cb, query, post) -> cb.array(post.get("id"), post.get("views")));
        agree("two as a tuple", (cb, query, post) -> cb.tuple(post.get("id"), post.get("views")));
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
}
