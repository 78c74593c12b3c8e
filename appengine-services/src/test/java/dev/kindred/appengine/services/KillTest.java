package dev.kindred.appengine.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.Transaction;
import com.google.appengine.api.taskqueue.QueueFactory;
import com.google.appengine.api.taskqueue.RetryOptions;
import com.google.appengine.api.taskqueue.TaskOptions;
import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Processes place orders, each with a task in its transaction, and run the tasks, and are killed at random moments. */
class KillTest {
    private static final int KILLS = Integer.getInteger("kindred.test.kills", 1);
    private static final int LEASE_MILLIS = 1_000;

    @TempDir
    Path root;

    private static Site site(Path root, String url, ToIntFunction<Site.Seen> handler) throws Exception {
        return new Site(root, Map.of("kindred.url", url, "kindred.task_lease_millis", "" + LEASE_MILLIS), handler);
    }

    private static int ship(Site.Seen seen) {
        DatastoreServiceFactory.getDatastoreService().put(new Entity("Shipped", seen.body()));
        return 200;
    }

    /** Its first task never ends, so that every kill meets one that is under way. None may be retried for a failure. */
    public static void main(String[] arguments) throws Exception {
        Future<?> unused = ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
        AtomicInteger runs = new AtomicInteger();
        site(Path.of(arguments[0]), arguments[1], seen -> {
            int run = runs.incrementAndGet();
            while (run == 1) {
                LockSupport.park();
            }
            if (run == 10) {
                System.out.println("running");
            }
            return ship(seen);
        });
        DatastoreService datastore = DatastoreServiceFactory.getDatastoreService();
        for (int i = 0; ; i++) {
            String id = UUID.randomUUID().toString();
            Transaction transaction = datastore.beginTransaction();
            datastore.put(new Entity("Order", id));
            QueueFactory.getDefaultQueue()
                    .add(TaskOptions.Builder.withUrl("/admin/ship")
                            .payload(id)
                            .retryOptions(RetryOptions.Builder.withTaskRetryLimit(0)));
            if (i % 4 == 3) {
                transaction.rollback();
            } else {
                transaction.commit();
            }
            Thread.sleep(10);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FILE", "MYSQL", "POSTGRESQL"})
    void exactlyTheCommittedTasksRun(Backend backend) throws Exception {
        Site.write(root, "queue.yaml", "queue: [{name: default, rate: 500/s, bucket_size: 100}]");
        // Loads the drivers that Google's jar hides.
        AppEngineBridge.install("jdbc:h2:mem:", Map.of()).close();
        Random random = new Random(3);
        Deque<Process> processes = new ArrayDeque<>();
        try (TestStore store = backend.create()) {
            try {
                for (int killed = 0; killed < KILLS; killed++) {
                    while (processes.size() < (backend.isServer() ? 2 : 1)) {
                        Process process = new ProcessBuilder(Jvm.command(KillTest.class, root, store.url()))
                                .redirectError(ProcessBuilder.Redirect.appendTo(
                                        root.resolve("log").toFile()))
                                .start();
                        processes.add(process);
                        assertThat(process.inputReader().readLine())
                                .as(() -> contentOf(root.resolve("log").toFile()))
                                .isEqualTo("running");
                    }
                    Thread.sleep(random.nextInt(300));
                    processes.remove().destroyForcibly().waitFor();
                }
            } finally {
                for (Process process : processes) {
                    process.destroyForcibly().waitFor();
                }
            }
            try (Site site = site(root, store.url(), KillTest::ship)) {
                Site.await(
                        () -> QueueFactory.getDefaultQueue().fetchStatistics().getNumTasks() == 0);
                assertThat(site.seen).isNotEmpty();
            }
            try (Datastore datastore = store.open()) {
                Function<String, List<String>> names = kind -> datastore.list(Query.kind(kind)).stream()
                        .map(entity -> entity.key().name())
                        .toList();
                assertThat(names.apply("Shipped"))
                        .hasSizeGreaterThanOrEqualTo(10)
                        .isEqualTo(names.apply("Order"));
                System.out.println(backend + ": " + names.apply("Order").size() + " orders after " + KILLS + " kills");
            }
        }
    }
}
