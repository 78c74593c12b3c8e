package dev.kindred.benchmarks.subject;

import static java.util.Objects.requireNonNull;

import com.google.appengine.api.datastore.Cursor;
import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.FetchOptions;
import com.google.appengine.api.datastore.Key;
import com.google.appengine.api.datastore.KeyFactory;
import com.google.appengine.api.datastore.Query;
import com.google.appengine.api.datastore.Transaction;
import com.google.appengine.tools.development.testing.LocalDatastoreServiceTestConfig;
import com.google.appengine.tools.development.testing.LocalServiceTestHelper;
import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.benchmarks.model.Aggregate;
import dev.kindred.benchmarks.model.Comment;
import dev.kindred.benchmarks.model.Post;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Sort;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The blog through App Engine's API, on the bridge or on Google's local datastore, both in memory. */
@SuppressWarnings("JavaUtilDate") // the API's type for times
final class AppEngineSubject implements Subject {
    private final DatastoreService service = DatastoreServiceFactory.getDatastoreService();
    private final Map<Integer, Cursor> cursors = new ConcurrentHashMap<>();
    private final Population population;
    private final Runnable enterThread;
    private final Runnable uninstall;

    private AppEngineSubject(Population population, Runnable enterThread, Runnable uninstall) {
        this.population = population;
        this.enterThread = enterThread;
        this.uninstall = uninstall;
    }

    static Subject onBridge(Population population) {
        AppEngineBridge bridge = AppEngineBridge.install("kindred:mem:benchmark");
        bridge.datastore().declare(Index.of("Post", Sort.asc("author"), Sort.desc("created")));
        return new AppEngineSubject(population, () -> {}, bridge::close);
    }

    static Subject onGoogle(Population population) {
        LocalServiceTestHelper helper = new LocalServiceTestHelper(new LocalDatastoreServiceTestConfig()
                        .setApplyAllHighRepJobPolicy()
                        .setNoIndexAutoGen(true))
                .setUp();
        ApiProxy.Environment environment = ApiProxy.getCurrentEnvironment();
        return new AppEngineSubject(
                population, () -> ApiProxy.setEnvironmentForCurrentThread(environment), helper::tearDown);
    }

    private Key post(long id) {
        enterThread.run();
        return KeyFactory.createKey("Post", id);
    }

    private Query posts() {
        enterThread.run();
        return new Query("Post");
    }

    private <T> T inTransaction(Supplier<T> work) {
        Transaction transaction = service.beginTransaction();
        T result = work.get();
        transaction.commit();
        return result;
    }

    @Override
    public long[] insert(long first, int count) {
        long[] ids = LongStream.rangeClosed(first + 1, first + count).toArray();
        List<Entity> entities = new ArrayList<>();
        for (long id : ids) {
            Entity post = new Entity(post(id));
            post.setProperty("author", Post.author(population.groupOf(id - 1)));
            post.setProperty("created", Date.from(Aggregate.timeOf(id - 1)));
            post.setUnindexedProperty("title", Post.title(id - 1));
            post.setUnindexedProperty("body", Post.body(id - 1));
            post.setUnindexedProperty("counter", 0);
            post.setUnindexedProperty("tags", Post.tags(id - 1));
            entities.add(post);
            for (long child = id * Aggregate.CHILDREN; child < (id + 1) * Aggregate.CHILDREN; child++) {
                Entity comment = new Entity("Comment", child, post.getKey());
                comment.setUnindexedProperty("body", Comment.body(child));
                comment.setUnindexedProperty("stars", child % Aggregate.CLASSES);
                entities.add(comment);
            }
        }
        service.put(entities);
        return ids;
    }

    private Entity get(Key key) {
        return requireNonNull(service.get(List.of(key)).get(key));
    }

    private static Instant timeOf(Entity post) {
        return ((Date) post.getProperty("created")).toInstant();
    }

    private List<Entity> list(Query query) {
        return List.copyOf(service.prepare(query).asList(FetchOptions.Builder.withChunkSize(1_000)));
    }

    @Override
    public Instant find(long id) {
        return timeOf(get(post(id)));
    }

    @Override
    public boolean loadsWhole(long id) {
        Key key = post(id);
        return ((List<?>) get(key).getProperty("tags")).size() == Aggregate.TAGS
                && list(new Query("Comment", key)).size() == Aggregate.CHILDREN;
    }

    @Override
    public void update(long id) {
        Key key = post(id);
        inTransaction(() -> {
            Entity post = get(key);
            post.setUnindexedProperty("counter", (Long) post.getProperty("counter") + 1);
            return service.put(post);
        });
    }

    @Override
    public void delete(long id) {
        Key key = post(id);
        inTransaction(() -> {
            service.delete(list(new Query(key).setKeysOnly()).stream()
                    .map(Entity::getKey)
                    .toList());
            return key;
        });
    }

    private List<Instant> page(Query query, FetchOptions options) {
        return service.prepare(query).asList(options.limit(Population.PAGE)).stream()
                .map(AppEngineSubject::timeOf)
                .toList();
    }

    private Query inGroup(int group) {
        return posts().setFilter(Query.FilterOperator.EQUAL.of("author", Post.author(group)));
    }

    @Override
    public List<Instant> newest(int group) {
        return page(
                inGroup(group).addSort("created", Query.SortDirection.DESCENDING), FetchOptions.Builder.withDefaults());
    }

    @Override
    public long count(int group) {
        return count(inGroup(group));
    }

    private long count(Query query) {
        return service.prepare(query).countEntities(FetchOptions.Builder.withDefaults());
    }

    @Override
    public List<Instant> pageAtOffset(int offset) {
        return page(posts(), FetchOptions.Builder.withOffset(offset));
    }

    @Override
    public List<Instant> pageFrom(int offset, long id) {
        Cursor cursor = cursors.computeIfAbsent(
                offset,
                unused -> service.prepare(posts())
                        .asQueryResultList(FetchOptions.Builder.withLimit(offset))
                        .getCursor());
        return page(posts(), FetchOptions.Builder.withStartCursor(cursor));
    }

    @Override
    public Totals totals() {
        List<Entity> posts = list(posts());
        return new Totals(
                posts.size(),
                count(new Query("Comment")),
                posts.stream()
                        .mapToLong(post -> ((List<?>) post.getProperty("tags")).size())
                        .sum(),
                posts.stream()
                        .mapToLong(post -> (Long) post.getProperty("counter"))
                        .sum());
    }

    @Override
    public void close() {
        uninstall.run();
    }
}
