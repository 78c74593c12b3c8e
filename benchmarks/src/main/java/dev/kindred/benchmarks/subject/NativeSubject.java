package dev.kindred.benchmarks.subject;

import static java.util.Objects.requireNonNull;

import dev.kindred.benchmarks.model.Aggregate;
import dev.kindred.benchmarks.model.Comment;
import dev.kindred.benchmarks.model.Post;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The blog through Kindred's native API, with the index and the ownership that JPA would declare. */
final class NativeSubject implements Subject {
    private static final Query POSTS = Query.kind("Post");

    private final Datastore datastore;
    private final Population population;
    private final Map<Integer, Cursor> cursors = new ConcurrentHashMap<>();

    NativeSubject(Datastore datastore, Population population) {
        this.datastore = datastore;
        this.population = population;
        datastore.declare(List.of(
                KindSchema.of("Post").withIndex(Index.of("Post", Sort.asc("author"), Sort.desc("created"))),
                KindSchema.of("Comment").ownedBy("Post")));
    }

    private static Key post(long id) {
        return Key.of("Post", id);
    }

    @Override
    public long[] insert(long first, int count) {
        long[] ids = LongStream.rangeClosed(first + 1, first + count).toArray();
        datastore.runInTransaction(transaction -> {
            for (long id : ids) {
                transaction.insert(Entity.builder(post(id))
                        .setUnindexed("author", Post.author(population.groupOf(id - 1)))
                        .setUnindexed("title", Post.title(id - 1))
                        .setUnindexed("body", Post.body(id - 1))
                        .setUnindexed("created", Aggregate.timeOf(id - 1))
                        .setUnindexed("counter", 0)
                        .setUnindexed("tags", Post.tags(id - 1))
                        .build());
                for (long child = id * Aggregate.CHILDREN; child < (id + 1) * Aggregate.CHILDREN; child++) {
                    transaction.insert(Entity.builder(post(id).child("Comment", child))
                            .setUnindexed("body", Comment.body(child))
                            .setUnindexed("stars", child % Aggregate.CLASSES)
                            .build());
                }
            }
        });
        return ids;
    }

    private static Instant timeOf(Entity post) {
        return post.require("created", Instant.class);
    }

    @Override
    public Instant find(long id) {
        return timeOf(datastore.get(post(id)).orElseThrow());
    }

    @Override
    public boolean loadsWhole(long id) {
        return datastore.transact(transaction -> transaction
                                .get(post(id))
                                .orElseThrow()
                                .getList("tags", String.class)
                                .size()
                        == Aggregate.TAGS
                && transaction.list(Query.kind("Comment").childrenOf(post(id))).size() == Aggregate.CHILDREN);
    }

    @Override
    public void update(long id) {
        datastore.runInTransaction(transaction -> {
            Entity post = transaction.get(post(id)).orElseThrow();
            transaction.put(post.toBuilder()
                    .setUnindexed("counter", post.require("counter", Long.class) + 1)
                    .build());
        });
    }

    @Override
    public void delete(long id) {
        datastore.delete(post(id));
    }

    private List<Instant> page(Query query) {
        return datastore.list(query.limit(Population.PAGE)).stream()
                .map(NativeSubject::timeOf)
                .toList();
    }

    private static Query inGroup(int group) {
        return POSTS.where(Filter.eq("author", Post.author(group)));
    }

    @Override
    public List<Instant> newest(int group) {
        return page(inGroup(group).orderBy(Sort.desc("created")));
    }

    @Override
    public long count(int group) {
        return datastore.count(inGroup(group));
    }

    @Override
    public List<Instant> pageAtOffset(int offset) {
        return page(POSTS.offset(offset));
    }

    @Override
    public List<Instant> pageFrom(int offset, long id) {
        return page(POSTS.startAt(cursors.computeIfAbsent(
                offset,
                unused -> requireNonNull(datastore.page(POSTS, offset, null).next()))));
    }

    @Override
    public Totals totals() {
        return new Totals(
                datastore.count(POSTS),
                datastore.count(Query.kind("Comment")),
                sum(post -> post.getList("tags", String.class).size()),
                sum(post -> post.require("counter", Long.class)));
    }

    private long sum(ToLongFunction<Entity> ofPost) {
        try (Stream<Entity> posts = datastore.stream(POSTS)) {
            return posts.mapToLong(ofPost).sum();
        }
    }

    @Override
    public void close() {
        datastore.close();
    }
}
