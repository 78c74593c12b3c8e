package dev.kindred.queries;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.queries.Press.Author;
import dev.kindred.queries.Press.Post;
import dev.kindred.queries.Press.Summary;
import jakarta.persistence.EntityGraph;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Tuple;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.ScrollMode;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;
import org.hibernate.query.KeyedResultList;
import org.hibernate.query.Order;
import org.hibernate.query.Page;
import org.hibernate.query.SelectionQuery;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The ways of taking a query's results, against Hibernate on H2. */
class ResultsTest {
    @AutoClose
    private static final Providers PROVIDERS = new Providers(Backend.MEMORY);

    private static void agreeOn(String name, Function<EntityManager, List<?>> results) {
        PROVIDERS.agree(name, 0, true, results);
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
        PROVIDERS.agree(
                "every entity",
                0,
                false,
                em -> em.createQuery("from java.lang.Object").getResultList());
    }

    @Test
    void entityGraphsLoadWhatTheyName() {
        PROVIDERS.agree("graph", 2, true, em -> {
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
            PROVIDERS.agree(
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
        PROVIDERS.agree(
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
