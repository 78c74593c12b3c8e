package dev.kindred.appengine.services;

import static com.google.appengine.api.taskqueue.TaskOptions.Builder.withUrl;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.taskqueue.Queue;
import com.google.appengine.api.taskqueue.QueueFactory;
import com.google.appengine.api.taskqueue.RetryOptions;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two applications on one store, which share nothing else. The times that it asserts are only lower bounds. */
class DispatchTest {
    @TempDir
    Path root;

    private final TestStore store = Backend.MEMORY.create();
    private final Map<String, String> settings = new HashMap<>(Map.of("kindred.url", store.url()));

    @BeforeEach
    void writeQueues() throws IOException {
        Site.write(root, "queue.yaml", """
                queue:
                - {name: slow, rate: 20/s, bucket_size: 2}
                - {name: single, rate: 500/s, bucket_size: 100, max_concurrent_requests: 1}
                """);
    }

    private static void drain(Queue queue) throws InterruptedException {
        Site.await(() -> queue.fetchStatistics().getNumTasks() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRateAndTheConcurrencyHoldForAllProcessesTogether(boolean strict) throws Exception {
        settings.put("kindred.strict", Boolean.toString(strict));
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        List<String> ran = Collections.synchronizedList(new ArrayList<>());
        ToIntFunction<Site.Seen> handler = seen -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            LockSupport.parkNanos(10_000_000);
            ran.add(seen.path());
            running.decrementAndGet();
            return 200;
        };
        try (Site first = new Site(root, settings, handler);
                Site second = new Site(root, settings, handler)) {
            List<String> paths = IntStream.range(0, 14).mapToObj(i -> "/" + i).toList();
            QueueFactory.getQueue("single")
                    .add(paths.stream().map(path -> withUrl(path)).toList());
            drain(QueueFactory.getQueue("single"));
            assertThat(ran).isEqualTo(paths);
            assertThat(most).hasValue(1);

            Instant start = Instant.now();
            QueueFactory.getQueue("slow").add(Collections.nCopies(14, withUrl("/slow")));
            drain(QueueFactory.getQueue("slow"));
            assertThat(Instant.now()).isAfter(start.plusMillis(12 * 50));
            assertThat(ran).hasSize(28);
        }
    }

    @Test
    void withoutTheOldLimitsATransactionAddsAnyNumberOfTasks() throws Exception {
        settings.put("kindred.strict", "false");
        try (Site site = new Site(root, settings, seen -> 200)) {
            Queue queue = QueueFactory.getQueue("single");
            for (boolean commit : List.of(false, true)) {
                var transaction = DatastoreServiceFactory.getDatastoreService().beginTransaction();
                queue.add(Collections.nCopies(6, withUrl("/" + commit)));
                if (commit) {
                    transaction.commit();
                } else {
                    transaction.rollback();
                }
            }
            queue.add(withUrl("/named").taskName("named"));
            drain(queue);
            assertThat(site.seen).extracting(Site.Seen::path).hasSize(7).containsOnly("/true", "/named");
        }
    }

    @Test
    void aTaskWaitsForItsCountdownAndBacksOff() throws Exception {
        List<Instant> times = Collections.synchronizedList(new ArrayList<>());
        try (Site site = new Site(root, settings, seen -> times.add(Instant.now()) && times.size() < 3 ? 500 : 200)) {
            Instant start = Instant.now();
            QueueFactory.getDefaultQueue().add(withUrl("/a").countdownMillis(300));
            drain(QueueFactory.getDefaultQueue());
            assertThat(times).hasSize(3);
            assertThat(times.get(0)).isAfter(start.plusMillis(299));
            assertThat(times.get(1)).isAfter(times.get(0).plusMillis(100));
            assertThat(times.get(2)).isAfter(times.get(1).plusMillis(200));
        }
    }

    @Test
    void aTaskThatDoesNotReachTheApplicationUsesUpNoRetry() throws Exception {
        com.sun.net.httpserver.HttpServer wrong =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        wrong.start();
        Map<String, String> misled = new HashMap<>(settings);
        misled.put(
                "kindred.application_url",
                "http://127.0.0.1:" + wrong.getAddress().getPort());
        try (Datastore datastore = store.open()) {
            try (Site site = new Site(root, misled, seen -> 200)) {
                QueueFactory.getDefaultQueue()
                        .add(withUrl("/once").etaMillis(0).retryOptions(RetryOptions.Builder.withTaskRetryLimit(0)));
                Site.await(
                        () -> QueueFactory.getDefaultQueue().fetchStatistics().getOldestEtaUsec() > 0);
            } finally {
                wrong.stop(0);
            }
            makeDue(datastore, "_Task_default");
            try (Site site = new Site(root, settings, seen -> 200)) {
                assertThat(site.next().headers()).containsEntry("x-appengine-taskretrycount", "0");
            }
        }
    }

    private static void makeDue(Datastore datastore, String kind) {
        datastore.list(Query.kind(kind)).forEach(work -> datastore.put(work.with("due", Instant.EPOCH)));
    }

    @Test
    void aCronJobRunsOnceForAllProcessesAndIsRetriedOnlyIfItSaysSo() throws Exception {
        Site.write(root, "cron.xml", """
                <cronentries>
                  <cron><url>/admin/once?a=b c</url><schedule>every 2 hours</schedule></cron>
                  <cron><url>/admin/twice</url><schedule>every 3 hours</schedule>
                    <retry-parameters><job-retry-limit>1</job-retry-limit></retry-parameters></cron>
                </cronentries>""");
        try (Datastore datastore = store.open();
                Site first = new Site(root, settings, seen -> 500);
                Site second = new Site(root, settings, seen -> 500)) {
            BooleanSupplier scheduled = () -> datastore.list(Query.kind("_Cron")).stream()
                            .filter(job -> job.get("due", Instant.class)
                                    .isAfter(Instant.now().plusSeconds(3_600)))
                            .count()
                    == 2;
            Site.await(scheduled);
            makeDue(datastore, "_Cron");
            Site.await(scheduled);
            List<Site.Seen> seen =
                    Stream.concat(first.seen.stream(), second.seen.stream()).toList();
            assertThat(seen)
                    .extracting(Site.Seen::path)
                    .containsExactlyInAnyOrder("/admin/once?a=b%20c", "/admin/twice", "/admin/twice");
            assertThat(seen).allSatisfy(request -> {
                assertThat(request.headers()).containsEntry("x-appengine-cron", "true");
                assertThat(request.method() + " " + request.address()).isEqualTo("GET 0.1.0.1");
            });
        }
    }
}
