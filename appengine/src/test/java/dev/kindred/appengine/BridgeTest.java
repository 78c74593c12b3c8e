package dev.kindred.appengine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.appengine.api.NamespaceManager;
import com.google.appengine.api.ThreadManager;
import com.google.appengine.api.datastore.Blob;
import com.google.appengine.api.datastore.Cursor;
import com.google.appengine.api.datastore.DatastoreNeedIndexException;
import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.EmbeddedEntity;
import com.google.appengine.api.datastore.Entities;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.EntityNotFoundException;
import com.google.appengine.api.datastore.FetchOptions;
import com.google.appengine.api.datastore.Key;
import com.google.appengine.api.datastore.KeyFactory;
import com.google.appengine.api.datastore.KeyRange;
import com.google.appengine.api.datastore.Query;
import com.google.appengine.api.datastore.Query.FilterOperator;
import com.google.appengine.api.datastore.Query.FilterPredicate;
import com.google.appengine.api.datastore.Text;
import com.google.appengine.api.datastore.Transaction;
import com.google.appengine.api.datastore.TransactionOptions;
import com.google.appengine.api.utils.SystemProperty;
import com.google.apphosting.api.ApiProxy;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the differential test cannot show: installation, threads, limits, and data shared with the native API. */
class BridgeTest {
    private final TestStore store = Backend.FILE.create();
    private AppEngineBridge bridge = AppEngineBridge.install(store.url(), Map.of("kindred.sync", false));
    private final DatastoreService service = DatastoreServiceFactory.getDatastoreService();

    @AfterEach
    void close() {
        bridge.close();
        store.close();
    }

    private void reinstall(Map<String, ?> settings) {
        bridge.close();
        bridge = AppEngineBridge.install(store.url(), settings);
    }

    private static Entity entity(Key key, String name, Object value) {
        Entity entity = new Entity(key);
        entity.setProperty(name, value);
        return entity;
    }

    private static boolean commits(Transaction transaction) {
        try {
            transaction.commit();
            return true;
        } catch (ConcurrentModificationException e) {
            return false;
        }
    }

    private List<Entity> list(Query query) {
        return List.copyOf(service.prepare(query).asList(FetchOptions.Builder.withDefaults()));
    }

    @Test
    void everyThreadIsServedAndTheDataOutlivesTheBridge() throws EntityNotFoundException {
        Key counter = service.put(entity(KeyFactory.createKey("Counter", 1), "n", 0));
        Threads.run(4, () -> {
            for (int done = 0; done < 25; ) {
                Transaction transaction = service.beginTransaction();
                service.put(entity(
                        counter,
                        "n",
                        (Long) service.get(List.of(counter)).get(counter).getProperty("n") + 1));
                done += commits(transaction) ? 1 : 0;
            }
        });
        reinstall(Map.of());

        assertThat(service.get(counter).getProperty("n")).isEqualTo(100L);
    }

    @Test
    void keysCarryTheApplicationIdAndOldOnesStillWork() throws EntityNotFoundException {
        Key old = KeyFactory.stringToKey("agR0ZXN0chgLEgZQYXJlbnQiAXAMCxIFQ2hpbGQYKgw");
        service.put(new Entity(KeyFactory.createKey("Parent", "p").getChild("Child", 42)));
        assertThat(service.get(old).getKey()).isEqualTo(old);

        reinstall(Map.of(AppEngineBridge.APPLICATION_ID, "test"));
        assertThat(list(new Query("Child"))).extracting(Entity::getKey).containsExactly(old);
    }

    @Test
    void theRuntimeIsProductionWhileTheBridgeIsInstalled() {
        reinstall(Map.of("kindred.application_id", "s~my-app"));
        assertThat(SystemProperty.environment.value()).isEqualTo(SystemProperty.Environment.Value.Production);
        assertThat(SystemProperty.applicationId.get()).isEqualTo("my-app");
        bridge.close();
        assertThat(SystemProperty.environment.get()).isNull();
    }

    @Test
    void aRequestThreadSharesItsRequestAndABackgroundThreadDoesNot() throws InterruptedException {
        ThreadFactory kept = ThreadManager.currentRequestThreadFactory();
        List<String> namespaces = new ArrayList<>();
        Runnable work = () -> namespaces.add(service.put(new Entity("K")).getNamespace());
        try (RequestScope unused = bridge.beginRequest()) {
            NamespaceManager.set("tenant");
            for (Thread thread : List.of(kept.newThread(work), ThreadManager.createBackgroundThread(work))) {
                thread.start();
                thread.join();
            }
        }
        assertThat(namespaces).containsExactly("tenant", "");
    }

    @Test
    void otherServicesGoToTheEarlierDelegateOrFailByName() {
        assertThatThrownBy(() -> ApiProxy.makeSyncCall("mail", "Send", new byte[0]))
                .hasMessageContaining("'mail'");

        bridge.close();
        ApiProxy.Delegate<?> earlier = (ApiProxy.Delegate<?>) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ApiProxy.Delegate.class},
                (proxy, method, arguments) -> ((String) arguments[1]).getBytes(UTF_8));
        ApiProxy.setDelegate(earlier);
        try {
            reinstall(Map.of());
            assertThat(ApiProxy.makeSyncCall("mail", "Send", new byte[0]))
                    .asString(UTF_8)
                    .isEqualTo("mail");
            assertThat(list(new Query("K"))).isEmpty();
            bridge.close();
            assertThat(ApiProxy.getDelegate() == earlier).isTrue();
        } finally {
            ApiProxy.setDelegate(null);
        }
    }

    @Test
    void longResultsComeInBatchesInsideAndOutsideATransaction() {
        Key root = KeyFactory.createKey("Root", 1);
        service.put(IntStream.rangeClosed(1, 3_000)
                .mapToObj(id -> entity(root.getChild("K", id), "n", -id))
                .toList());
        Query query = new Query("K", root).addSort("n");
        List<Long> ids = LongStream.range(0, 3_000).map(i -> 3_000 - i).boxed().toList();
        Transaction transaction = service.beginTransaction();
        Iterator<Entity> inside = service.prepare(transaction, query).asIterator();
        assertThat(service.prepare(query)
                        .asIterable(FetchOptions.Builder.withOffset(1_500).limit(1_200)))
                .extracting(entity -> entity.getKey().getId())
                .isEqualTo(ids.subList(1_500, 2_700));
        service.delete((Transaction) null, root.getChild("K", 7));

        assertThat(inside)
                .toIterable()
                .extracting(entity -> entity.getKey().getId())
                .isEqualTo(ids);
        assertThatThrownBy(() -> service.prepare(transaction, new Query("K")).asSingleEntity())
                .hasMessageContaining("ancestor");
        transaction.commit();
        assertThat(service.prepare(query).countEntities(FetchOptions.Builder.withDefaults()))
                .isEqualTo(2_999);
    }

    @Test
    void onlyAnIndexFileCanRefuseAQuery(@TempDir Path directory) throws IOException {
        service.put(entity(KeyFactory.createKey("K", 1), "n", 1));
        Query query = new Query("K", KeyFactory.createKey("K", 1)).addSort("n", Query.SortDirection.DESCENDING);
        assertThat(list(query)).hasSize(1);
        Path file = Files.writeString(directory.resolve("indexes.xml"), "<datastore-indexes autoGenerate='false'/>");
        reinstall(Map.of("kindred.indexes", file));

        String missing = org.junit.jupiter.api.Assertions.assertThrows(
                        DatastoreNeedIndexException.class, () -> list(query))
                .getMissingIndexDefinitionXml();
        Files.writeString(file, "<datastore-indexes autoGenerate='false'>" + missing + "</datastore-indexes>");
        reinstall(Map.of("kindred.indexes", file));
        assertThat(list(query)).hasSize(1);
        assertThat(service.getIndexes().keySet())
                .singleElement()
                .matches(index -> index.isAncestor() && index.getKind().equals("K"));
    }

    @Test
    void allocatedIdsPassOverStoredOnes() {
        Key user = KeyFactory.createKey("User", "ada");
        service.put(List.of(new Entity("Invoice", 1), new Entity("Address", 2, user)));

        assertThat(service.allocateIds("Invoice", 1).getStart().getId()).isEqualTo(2);
        assertThat(service.allocateIds(user, "Address", 2).getStart().getId()).isEqualTo(3);
    }

    @Test
    void idsAndGroupVersionsWork() throws EntityNotFoundException {
        assertThat(service.allocateIds("K", 10).getEnd().getId()).isEqualTo(10);
        assertThat(service.allocateIdRange(new KeyRange(null, "K", 5, 20)))
                .isEqualTo(DatastoreService.KeyRangeState.CONTENTION);
        assertThat(service.allocateIdRange(new KeyRange(null, "K", 21, 30)))
                .isEqualTo(DatastoreService.KeyRangeState.EMPTY);
        Key key = service.put(new Entity("K"));
        assertThat(key.getId()).isEqualTo(31);
        assertThat(service.allocateIdRange(new KeyRange(null, "K", 31, 40)))
                .isEqualTo(DatastoreService.KeyRangeState.COLLISION);

        long version = Entities.getVersionProperty(service.get(Entities.createEntityGroupKey(key)));
        service.delete(key);
        assertThat(Entities.getVersionProperty(service.get(Entities.createEntityGroupKey(key))))
                .isGreaterThan(version);
    }

    @Test
    void refusalsHaveAppEnginesTypes() {
        Key key = KeyFactory.createKey("K", 1);
        Transaction first = service.beginTransaction();
        first.rollback();

        assertThatThrownBy(() -> service.put(entity(key, "v", new Blob(new byte[1_048_488]))))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> service.put(entity(key, "v", new Text("x".repeat(2 << 20)))))
                .isInstanceOf(ApiProxy.RequestTooLargeException.class);
        assertThatThrownBy(() -> service.get(new Entity("K").getKey())).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> service.prepare(new Query("K"))
                        .asList(FetchOptions.Builder.withStartCursor(Cursor.fromWebSafeString("CgIYAA")))
                        .size())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cursor");
        try (RequestScope unused = bridge.beginRequest()) {
            NamespaceManager.set("other");
            assertThatThrownBy(() ->
                            list(new Query("K").setFilter(new FilterPredicate("__key__", FilterOperator.EQUAL, key))))
                    .isInstanceOf(IllegalArgumentException.class);
        }
        Threads.run(
                1,
                () -> assertThatThrownBy(() -> service.beginTransaction(
                                        TransactionOptions.Builder.withXG(true).setPreviousTransaction(first))
                                .getId())
                        .isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void nativeValuesSurviveALoadAndSaveAndADeleteTakesNoChildren() throws EntityNotFoundException {
        var parent = dev.kindred.datastore.Key.of("K", 1);
        var original = dev.kindred.datastore.Entity.builder(parent)
                .set("price", new BigDecimal("1.50"))
                .set("when", Instant.ofEpochMilli(-1))
                .set(
                        "others",
                        List.of(
                                UUID.randomUUID(),
                                LocalDate.MAX,
                                Instant.MIN,
                                Duration.ofNanos(1),
                                ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Paris]")))
                .build();
        bridge.datastore().declare(List.of(KindSchema.of("Child").ownedBy("K")));
        bridge.datastore()
                .putAll(List.of(
                        original,
                        dev.kindred.datastore.Entity.builder(parent.child("Child", 1))
                                .setUnindexed("body", "x".repeat(2_000))
                                .build()));
        Entity loaded = service.get(KeyFactory.createKey("K", 1));
        service.put(loaded);

        assertThat(loaded.getProperty("when")).isEqualTo(Date.from(Instant.ofEpochMilli(-1)));
        assertThat(((EmbeddedEntity) loaded.getProperty("price")).getProperty("kindredValue"))
                .isEqualTo("1.50");
        assertThat(bridge.datastore().get(parent)).contains(original);
        service.delete(loaded.getKey());
        assertThat(list(new Query()))
                .singleElement()
                .extracting(child -> child.getProperty("body"))
                .isEqualTo(new Text("x".repeat(2_000)));
    }
}
