package dev.kindred.benchmarks.subject;

import dev.kindred.benchmarks.model.Aggregate;
import dev.kindred.benchmarks.model.Model;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Query;
import jakarta.persistence.TypedQuery;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Path;
import jakarta.persistence.criteria.Root;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The standard API, with the same code and queries for every provider. */
final class JpaSubject implements Subject {

    private final EntityManagerFactory factory;
    private final Model model;
    private final Population population;
    private final boolean caches;
    private final Runnable afterClose;
    private final String roots;
    private final String inGroup;
    private volatile @Nullable SpringRepositories spring;

    JpaSubject(EntityManagerFactory factory, Model model, Population population, boolean caches, Runnable afterClose) {
        this.factory = factory;
        this.model = model;
        this.population = population;
        this.caches = caches;
        this.afterClose = afterClose;
        this.roots = " from " + model.root().getSimpleName() + " r";
        this.inGroup = " where r." + model.groupPath + " = :g";
        // Named queries are parsed once on every provider.
        factory.runInTransaction(manager -> {
            if (population.process == 0) {
                model.addReferenceData(manager, population.allGroups());
            }
            // Joining the tags too would multiply the rows, which costs the peers more than a second statement.
            Map.of(
                            "whole",
                            "select r" + roots + " left join fetch r.children where r.id = :id",
                            "newest",
                            "select r" + roots + inGroup + " order by r.created desc",
                            "all",
                            "select r" + roots + " order by r.id",
                            "from",
                            "select r" + roots + " where r.id >= :id order by r.id",
                            "count",
                            "select count(r)" + roots + inGroup,
                            "referring",
                            model.referringQuery(),
                            "classes",
                            "select count(c)" + roots + " join r.children c" + inGroup + " group by c."
                                    + model.childClass)
                    .forEach((name, text) -> {
                        Query query = manager.createQuery(text);
                        if (caches && name.equals("newest")) {
                            Caches.keepPage(query);
                        } else if (caches && name.equals("whole")) {
                            Caches.keep(query);
                        }
                        factory.addNamedQuery(name, query);
                    });
        });
    }

    @Override
    public long[] insert(long first, int count) {
        List<Aggregate> inserted = new ArrayList<>();
        factory.runInTransaction(manager -> {
            for (long number = first; number < first + count; number++) {
                Aggregate root = model.create(manager, number, population.groupOf(number));
                manager.persist(root);
                inserted.add(root);
            }
        });
        return inserted.stream().mapToLong(Aggregate::id).toArray();
    }

    @Override
    public Instant find(long id) {
        return factory.callInTransaction(
                manager -> manager.find(model.root(), id).time());
    }

    @Override
    public boolean loadsWhole(long id) {
        return factory.callInTransaction(manager -> {
            Aggregate root = query(manager, "whole")
                    .setParameter("id", id)
                    .getResultList()
                    .get(0);
            return root.id() == id && root.isWhole();
        });
    }

    @Override
    public void update(long id) {
        factory.runInTransaction(manager -> manager.find(model.root(), id).count());
    }

    @Override
    public void delete(long id) {
        factory.runInTransaction(manager -> manager.remove(manager.find(model.root(), id)));
    }

    private TypedQuery<? extends Aggregate> query(EntityManager manager, String name) {
        return manager.createNamedQuery(name, model.root());
    }

    private List<Instant> page(Function<EntityManager, TypedQuery<? extends Aggregate>> query) {
        return list(query.andThen(whole -> whole.setMaxResults(Population.PAGE)));
    }

    private List<Instant> list(Function<EntityManager, TypedQuery<? extends Aggregate>> query) {
        return factory.callInTransaction(manager -> timesOf(query.apply(manager).getResultList()));
    }

    static List<Instant> timesOf(List<? extends Aggregate> page) {
        return page.stream().map(Aggregate::time).toList();
    }

    @Override
    public List<Instant> newest(int group) {
        Function<EntityManager, TypedQuery<? extends Aggregate>> newest =
                manager -> query(manager, "newest").setParameter("g", model.groupValue(group));
        // A cached query has its limit already.
        return caches ? list(newest) : page(newest);
    }

    /** A page as an application would build it: a list, its count, and ten children with what each refers to. */
    List<Instant> request(int group, long[] ids) {
        return factory.callInTransaction(manager -> {
            TypedQuery<? extends Aggregate> newest =
                    query(manager, "newest").setParameter("g", model.groupValue(group));
            List<Instant> times = timesOf((caches ? newest : newest.setMaxResults(Population.PAGE)).getResultList());
            Population.check(manager.createNamedQuery("count", Long.class)
                            .setParameter("g", model.groupValue(group))
                            .getSingleResult()
                    == Population.GROUP_SIZE);
            Population.check(model.followReferences(manager, ids));
            return times;
        });
    }

    List<Instant> newestByCriteria(int group) {
        return page(manager -> manager.createQuery(newestOf(model.root(), manager.getCriteriaBuilder(), group)));
    }

    List<Instant> newestByTypedQuery(int group) {
        return factory.callInTransaction(manager -> timesOf(model.newest(manager, group, Population.PAGE)));
    }

    private <T> CriteriaQuery<T> newestOf(Class<T> type, CriteriaBuilder builder, int group) {
        CriteriaQuery<T> query = builder.createQuery(type);
        Root<T> root = query.from(type);
        Path<?> path = root;
        for (String step : model.groupPath.split("\\.", -1)) {
            path = path.get(step);
        }
        return query.where(builder.equal(path, model.groupValue(group))).orderBy(builder.desc(root.get("created")));
    }

    @Override
    public long count(int group) {
        return numbers("count", group).get(0);
    }

    List<Long> childrenByClass(int group) {
        return numbers("classes", group);
    }

    private List<Long> numbers(String query, int group) {
        return factory.callInTransaction(manager -> manager.createNamedQuery(query, Long.class)
                .setParameter("g", model.groupValue(group))
                .getResultList());
    }

    @Override
    public List<Instant> pageAtOffset(int offset) {
        return page(manager -> query(manager, "all").setFirstResult(offset));
    }

    @Override
    public List<Instant> pageFrom(int offset, long id) {
        return page(manager -> query(manager, "from").setParameter("id", id));
    }

    SpringRepositories spring() {
        SpringRepositories known = spring;
        if (known == null) {
            known = new SpringRepositories(factory, model);
            spring = known;
        }
        return known;
    }

    @Override
    public Totals totals() {
        String child = factory.getMetamodel()
                .entity(model.root())
                .getSet("children")
                .getElementType()
                .getJavaType()
                .getSimpleName();
        return new Totals(
                total("count(r)" + roots),
                total("count(c) from " + child + " c"),
                total("count(t)" + roots + " join r.tags t"),
                total("sum(r.counter)" + roots));
    }

    private long total(String selected) {
        return factory.callInTransaction(
                manager -> ((Number) manager.createQuery("select " + selected).getSingleResult()).longValue());
    }

    @Override
    public void close() {
        factory.close();
        afterClose.run();
    }
}
