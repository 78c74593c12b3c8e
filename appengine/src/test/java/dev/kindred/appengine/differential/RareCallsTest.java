package dev.kindred.appengine.differential;

import static com.google.appengine.api.datastore.FetchOptions.Builder.withDefaults;
import static com.google.appengine.api.datastore.FetchOptions.Builder.withEndCursor;
import static dev.kindred.appengine.differential.Sides.GOOGLE;
import static dev.kindred.appengine.differential.Sides.KINDRED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.blobstore.BlobKey;
import com.google.appengine.api.datastore.Cursor;
import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.IMHandle;
import com.google.appengine.api.datastore.KeyFactory;
import com.google.appengine.api.datastore.PhoneNumber;
import com.google.appengine.api.datastore.PostalAddress;
import com.google.appengine.api.datastore.PreparedQuery;
import com.google.appengine.api.datastore.PropertyProjection;
import com.google.appengine.api.datastore.Query;
import com.google.appengine.api.datastore.QueryResultList;
import com.google.appengine.api.users.User;
import dev.kindred.datastore.testing.Backend;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls that the random operations never make, on both sides. */
class RareCallsTest {
    private Sides sides;
    private DatastoreService service;

    @BeforeEach
    void open(@TempDir Path application) throws IOException {
        sides = new Sides(Backend.MEMORY.create().url(), application, """
                <datastore-indexes autoGenerate="false">
                  <datastore-index kind="K" ancestor="true"/>
                  <datastore-index kind="P"><property name="price" direction="asc"/><property name="x" direction="asc"/></datastore-index>
                  <datastore-index kind="K" ancestor="true"><property name="x" direction="asc"/></datastore-index>
                </datastore-indexes>
                """);
        service = sides.service;
        onBoth(side ->
                service.put(List.of(entity("K", 1, List.of(1, 9)), entity("K", 2, List.of(4, 7)), entity("K", 3, 2))));
    }

    @AfterEach
    void close() {
        sides.close();
    }

    private static Entity entity(String kind, long id, Object x) {
        Entity entity = new Entity(kind, id);
        entity.setProperty("x", x);
        return entity;
    }

    private String onBoth(Sides.Call call) {
        String expected = sides.outcome(GOOGLE, call);
        assertThat(sides.outcome(KINDRED, call)).isEqualTo(expected);
        return expected;
    }

    @Test
    void anIndexFileMayListAnIndexWithoutProperties() {
        Query query = new Query("K", KeyFactory.createKey("K", 1)).addSort("x");

        assertThat(onBoth(side -> service.prepare(query).countEntities(withDefaults())))
                .isEqualTo(Outcomes.describe(1));
    }

    @Test
    void aFilterOnAUserGoesByTheAddress() {
        List<User> users = List.of(
                new User("a@x.org", "x.org", "1"),
                new User("b@x.org", "gmail.com", "2"),
                new User("b@x.org", "x.org"),
                new User("b@x.org.uk", "x.org"));
        onBoth(side -> service.put(IntStream.range(0, 60)
                .mapToObj(i -> entity("U", i + 1, users.get(i % users.size())))
                .toList()));
        for (Query.FilterOperator operator : EnumSet.complementOf(EnumSet.of(Query.FilterOperator.IN))) {
            for (User asked : List.of(
                    new User("a@x.org", "y.org"), new User("b@x.org", "h.org", "9"), new User("c@x.org", "x.org"))) {
                Query query = new Query("U").setFilter(operator.of("x", asked));
                onBoth(side -> service.prepare(query).asList(withDefaults()).stream()
                        .map(found -> found.getKey().getId())
                        .sorted()
                        .toList());
            }
        }
        assertThat(onBoth(side -> service.prepare(
                                new Query("U").setFilter(Query.FilterOperator.EQUAL.of("x", users.get(2))))
                        .countEntities(withDefaults())))
                .isEqualTo(Outcomes.describe(30));
    }

    @Test
    void aProjectionHasARowForEachElementOfAListThatOrdersIt() {
        Entity product = entity("P", 1, List.of("a", "b"));
        product.setProperty("price", List.of(10, 20));
        onBoth(side -> service.put(product));
        Query query = new Query("P")
                .addProjection(new com.google.appengine.api.datastore.PropertyProjection("x", String.class))
                .addSort("price")
                .addSort("x");
        assertThat(onBoth(side -> service.prepare(query).asList(withDefaults()).stream()
                        .map(row -> row.getProperty("x"))
                        .toList()))
                .isEqualTo(Outcomes.describe(List.of("a", "b", "a", "b")));
    }

    @Test
    void nothingIsCountedBeforeTheFirstCursor() {
        assertThat(onBoth(side -> {
                    PreparedQuery all = service.prepare(new Query("K"));
                    Cursor first = all.asQueryResultIterator().getCursor();
                    return List.of(
                            all.countEntities(withEndCursor(first)),
                            all.asList(withEndCursor(first).offset(1)).size());
                }))
                .isEqualTo(Outcomes.describe(List.of(0, 0)));
    }

    @Test
    void aParentWithoutAnIdIsAnIllegalState() {
        assertThat(onBoth(side -> service.put(new Entity("C", new Entity("P").getKey()))))
                .isEqualTo("throws IllegalStateException");
    }

    @Test
    void theRarerTypesComeBack() {
        List<Object> values = List.of(
                new IMHandle(IMHandle.Scheme.xmpp, "a"),
                new BlobKey("b"),
                new PhoneNumber("1"),
                new PostalAddress("p"));

        assertThat(onBoth(
                        side -> service.get(service.put(entity("V", 1, values))).getProperty("x")))
                .isEqualTo(Outcomes.describe(values));
    }

    @Test
    void aProjectionTakesTheTypeThatItAsksFor() {
        Date date = Date.from(Instant.ofEpochMilli(5));
        onBoth(side -> service.put(entity("D", 1, date)));

        assertThat(projectedAs(Date.class)).isEqualTo(Outcomes.describe(date));
        assertThat(projectedAs(Long.class)).isEqualTo(Outcomes.describe(5_000L));
        assertThat(projectedAs(String.class)).isEqualTo("throws IllegalArgumentException");
    }

    private String projectedAs(Class<?> type) {
        Query query = new Query("D").addProjection(new PropertyProjection("x", type));
        return onBoth(side -> service.prepare(query).asSingleEntity().getProperty("x"));
    }

    @Test
    void pagingByAListGivesEachEntityOnceWhereTheStubLosesSome() {
        Sides.Call descending = side -> pagedIds(Query.SortDirection.DESCENDING);

        assertThat(onBoth(side -> pagedIds(Query.SortDirection.ASCENDING)))
                .isEqualTo(Outcomes.describe(List.of(1L, 3L, 2L)));
        assertThat(sides.outcome(KINDRED, descending)).isEqualTo(Outcomes.describe(List.of(1L, 2L, 3L)));
        assertThat(sides.outcome(GOOGLE, descending)).isEqualTo(Outcomes.describe(List.of(1L)));
    }

    private List<Long> pagedIds(Query.SortDirection direction) {
        PreparedQuery query = service.prepare(new Query("K").addSort("x", direction));
        List<Long> ids = new ArrayList<>();
        QueryResultList<Entity> page = query.asQueryResultList(withDefaults().limit(1));
        while (!page.isEmpty() && ids.size() < 10) {
            ids.add(page.get(0).getKey().getId());
            page = query.asQueryResultList(withDefaults().limit(1).startCursor(page.getCursor()));
        }
        return ids;
    }
}
