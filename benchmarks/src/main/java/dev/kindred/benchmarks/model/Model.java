package dev.kindred.benchmarks.model;

import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.stream.LongStream;

/** A domain model, named as its persistence unit. Each root has {@code created}, {@code counter}, {@code tags} and {@code children}. */
public enum Model {
    BLOG("author", "stars") {
        @Override
        public Class<Post> root() {
            return Post.class;
        }

        @Override
        public Aggregate create(EntityManager manager, long number, int group) {
            return new Post(number, group);
        }

        @Override
        public Object groupValue(int group) {
            return Post.author(group);
        }

        @Override
        public String referringQuery() {
            return "select c from Comment c where c.id in :ids";
        }

        @Override
        public boolean followReferences(EntityManager manager, long[] ids) {
            List<Long> comments = LongStream.of(ids)
                    .map(id -> id * Aggregate.CHILDREN)
                    .distinct()
                    .boxed()
                    .toList();
            return manager
                            .createNamedQuery("referring", Comment.class)
                            .setParameter("ids", comments)
                            .getResultList()
                            .stream()
                            .filter(Comment::knowsItsPost)
                            .count()
                    == comments.size();
        }

        @Override
        public List<Post> newest(EntityManager manager, int group, int limit) {
            return PostKind.query(manager)
                    .where(PostKind.AUTHOR.eq(Post.author(group)))
                    .orderBy(PostKind.CREATED.desc())
                    .list(limit);
        }
    },
    SHOP("customer.id", "quantity") {
        @Override
        public Class<Purchase> root() {
            return Purchase.class;
        }

        @Override
        public void addReferenceData(EntityManager manager, int groups) {
            LongStream.rangeClosed(1, groups).forEach(id -> manager.persist(new Customer(id)));
            LongStream.rangeClosed(1, Product.COUNT).forEach(id -> manager.persist(new Product(id)));
        }

        @Override
        public Aggregate create(EntityManager manager, long number, int group) {
            return new Purchase(
                    number,
                    manager.getReference(Customer.class, groupValue(group)),
                    product -> manager.getReference(Product.class, product + 1L));
        }

        @Override
        public Object groupValue(int group) {
            return group + 1L;
        }

        @Override
        public String referringQuery() {
            return "select l from Line l where l.purchase.id = :id";
        }

        @Override
        public boolean followReferences(EntityManager manager, long[] ids) {
            return manager.createNamedQuery("referring", Line.class).setParameter("id", ids[0]).getResultList().stream()
                            .filter(Line::knowsItsProduct)
                            .count()
                    == REFERENCES;
        }

        @Override
        public List<Purchase> newest(EntityManager manager, int group, int limit) {
            return PurchaseKind.query(manager)
                    .where(PurchaseKind.CUSTOMER.eq(manager.getReference(Customer.class, groupValue(group))))
                    .orderBy(PurchaseKind.CREATED.desc())
                    .list(limit);
        }
    };

    public static final int REFERENCES = Aggregate.CHILDREN;

    /** The path by which roots are filtered. */
    public final String groupPath;

    /** The attribute by which children are grouped. */
    public final String childClass;

    Model(String groupPath, String childClass) {
        this.groupPath = groupPath;
        this.childClass = childClass;
    }

    public abstract Class<? extends Aggregate> root();

    public void addReferenceData(EntityManager manager, int groups) {}

    public abstract Aggregate create(EntityManager manager, long number, int group);

    public abstract Object groupValue(int group);

    /** The newest roots of a group, by Kindred's typed query. */
    public abstract List<? extends Aggregate> newest(EntityManager manager, int group, int limit);

    /** The named query "referring": ten children, each with a lazy reference to another entity. */
    public abstract String referringQuery();

    /** Runs that query for some roots and follows the references. False if any of them leads astray. */
    public abstract boolean followReferences(EntityManager manager, long[] ids);
}
