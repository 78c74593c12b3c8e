package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.KindredPersistenceProvider;
import dev.kindred.Queries;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.queries.Notes.Note;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.TypedQuery;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

/** What queries read, hold and send. */
class QueryCostTest {
    @Test
    void theNewestTwentyOfTwoHundredThousandCostAboutTwentyIndexEntries() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Notes.open(store, Map.of());
                EntityManager em = factory.createEntityManager()) {
            Notes.fill(factory, 10, 0, 0);
            for (long start = 1; start <= 200_000; start += 5_000) {
                factory.unwrap(Datastore.class)
                        .putAll(LongStream.range(start, start + 5_000)
                                .mapToObj(id -> Entity.builder(Key.of("Note", id))
                                        .set("writer", Key.of("Writer", id % 10 + 1))
                                        .set("posted", id)
                                        .build())
                                .toList());
            }
            for (String by : List.of("n.writer.id = 1", "n.writer.name = 'writer 1'")) {
                TypedQuery<Note> newest = em.createQuery(
                                "from Note n where " + by + " order by n.posted desc", Note.class)
                        .setMaxResults(20);
                assertThat(newest.getResultList())
                        .extracting(note -> note.id)
                        .hasSize(20)
                        .startsWith(200_000L, 199_990L);
                Explanation explained = Queries.explain(newest);
                assertThat(explained.indexEntriesRead()).as("%s", explained).isBetween(20L, 23L);
                assertThat(explained.entitiesRead()).as("%s", explained).isBetween(20L, 22L);
                assertThat(explained.indexes())
                        .anyMatch(index -> index.toString().contains("writer, posted desc"));
            }
        }
    }

    /** Counts the statements that anything made by the target executes. */
    private static <T> T counting(Class<T> type, Object target, AtomicInteger count) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    count.addAndGet(method.getName().startsWith("execute") ? 1 : 0);
                    try {
                        Object result = method.invoke(target, arguments);
                        Class<?> returned = method.getReturnType();
                        return returned == Connection.class || Statement.class.isAssignableFrom(returned)
                                ? counting(returned, result, count)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Test
    void referencesAndJoinsTakeAFewRoundTripsForAHundredResults() {
        AtomicInteger trips = new AtomicInteger();
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        PersistenceConfiguration configuration = new PersistenceConfiguration("counted")
                .provider(KindredPersistenceProvider.class.getName())
                .property("jakarta.persistence.nonJtaDataSource", counting(DataSource.class, source, trips));
        Notes.CLASSES.forEach(configuration::managedClass);
        try (EntityManagerFactory factory = configuration.createEntityManagerFactory()) {
            Notes.fill(factory, 100, 100, 1);
            for (String hql : List.of(
                    "from Note n order by n.posted",
                    "from Note n left join fetch n.replies",
                    "select n.id, n.writer.name from Note n",
                    "select w.name, n.text from Writer w left join Note n on n.writer = w",
                    "select n.id, r.id from Note n left join n.replies r",
                    "select r.note.writer from Reply r")) {
                trips.set(0);
                assertThat(factory.<List<?>>callInTransaction(
                                em -> em.createQuery(hql).getResultList()))
                        .hasSize(100);
                assertThat(trips.get()).as(hql).isBetween(1, 15);
            }
        }
    }
}
