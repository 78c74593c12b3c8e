package dev.kindred.appengine.services;

import static com.google.appengine.api.taskqueue.TaskOptions.Builder.withMethod;
import static com.google.appengine.api.taskqueue.TaskOptions.Builder.withTaskName;
import static com.google.appengine.api.taskqueue.TaskOptions.Builder.withUrl;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.Transaction;
import com.google.appengine.api.taskqueue.Queue;
import com.google.appengine.api.taskqueue.QueueFactory;
import com.google.appengine.api.taskqueue.RetryOptions;
import com.google.appengine.api.taskqueue.TaskHandle;
import com.google.appengine.api.taskqueue.TaskOptions;
import com.google.appengine.api.taskqueue.dev.LocalTaskQueueCallback;
import com.google.appengine.api.urlfetch.URLFetchServicePb.URLFetchRequest;
import com.google.appengine.tools.development.testing.LocalDatastoreServiceTestConfig;
import com.google.appengine.tools.development.testing.LocalTaskQueueTestConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Google's client on both sides: what its calls give, and what requests the tasks then make. */
class QueueApiTest {
    private static final BlockingQueue<URLFetchRequest> GOOGLES_REQUESTS = new LinkedBlockingQueue<>();
    private static final List<String> COMPARED = List.of(
            "content-type",
            "x-own",
            "x-appengine-queuename",
            "x-appengine-taskname",
            "x-appengine-tasketa",
            "x-appengine-taskretrycount",
            "x-appengine-taskexecutioncount",
            "x-appengine-taskpreviousresponse");

    @TempDir
    static Path root;

    private static Sides sides;
    private static Site site;

    public static final class Recorder implements LocalTaskQueueCallback {
        private static final long serialVersionUID = 1;

        @Override
        public void initialize(Map<String, String> properties) {}

        @Override
        public int execute(URLFetchRequest request) {
            GOOGLES_REQUESTS.add(request);
            return statusOf(request.getUrl());
        }
    }

    private static int statusOf(String url) {
        return url.endsWith("/fail") ? 503 : url.endsWith("/moved") ? 302 : 204;
    }

    @BeforeAll
    static void start() throws Exception {
        Site.write(root, "queue.xml", """
                <queue-entries>
                  <queue><name>fast</name><rate>500/s</rate><bucket-size>100</bucket-size>
                    <retry-parameters><task-retry-limit>2</task-retry-limit><min-backoff-seconds>0.01</min-backoff-seconds></retry-parameters>
                  </queue>
                  <queue><name>paused</name><rate>0/s</rate></queue>
                  <queue><name>pull</name><mode>pull</mode></queue>
                </queue-entries>""");
        sides = new Sides(
                () -> site = new Site(root, Map.of(), seen -> statusOf(seen.path())),
                new LocalDatastoreServiceTestConfig().setNoIndexAutoGen(true),
                new LocalTaskQueueTestConfig()
                        .setQueueXmlPath(root.resolve("WEB-INF/queue.xml").toString())
                        .setDisableAutoTaskExecution(false)
                        .setCallbackClass(Recorder.class));
    }

    @AfterAll
    static void stop() throws Exception {
        sides.close();
    }

    @Test
    void addsAndDeletes() {
        Queue queue = QueueFactory.getQueue("paused");
        assertThat(sides.agree("add", side -> queue.add(withTaskName("a")).getName()))
                .isEqualTo("a");
        assertThat(sides.agree("a taken name", side -> queue.add(withTaskName("a"))))
                .isEqualTo("TaskAlreadyExistsException");
        sides.agree("a batch with a taken name", side -> queue.add(List.of(withTaskName("a"), withTaskName("b"))));
        assertThat(sides.agree("delete", side -> List.of(queue.deleteTask("b"), queue.deleteTask("b"))))
                .isEqualTo("[true, false]");
        sides.agree("a generated name", side -> queue.deleteTask(queue.add()));
        sides.agree("an empty batch", side -> queue.add(List.of()));
        sides.agree("an unknown queue", side -> QueueFactory.getQueue("none").add());
        sides.agree(
                "a pull task in a push queue",
                side -> queue.add(withMethod(TaskOptions.Method.PULL).payload("x")));
        sides.agree("a lease on a push queue", side -> queue.leaseTasks(1, TimeUnit.SECONDS, 1));
        sides.agree("purge", side -> {
            queue.purge();
            return queue.deleteTask("a");
        });
        // Google's forgets a name with its task. App Engine does not.
        assertThat(sides.outcome(Sides.KINDRED, side -> queue.add(withTaskName("a"))))
                .isEqualTo("TaskAlreadyExistsException");
        assertThat(sides.outcome(
                        Sides.KINDRED, side -> queue.add(withUrl("/").header("X-Own", "a\r\nX-AppEngine-Cron: true"))))
                .isEqualTo("IllegalArgumentException");
    }

    @Test
    void transactions() {
        Queue queue = QueueFactory.getQueue("paused");
        DatastoreService datastore = DatastoreServiceFactory.getDatastoreService();
        for (String end : List.of("commit", "rollback", "conflict", "six")) {
            assertThat(sides.agree(end, side -> {
                        var entity = new com.google.appengine.api.datastore.Entity("Order", end);
                        Transaction transaction = datastore.beginTransaction();
                        datastore.put(entity);
                        TaskHandle task =
                                queue.add(Collections.nCopies(5, withUrl("/a"))).get(0);
                        boolean early = queue.deleteTask(task);
                        try {
                            switch (end) {
                                case "conflict" -> datastore.put(null, entity);
                                case "six" -> queue.add();
                                case "rollback" -> transaction.rollback();
                                default -> {}
                            }
                            transaction.commit();
                            return early + " " + queue.deleteTask(task);
                        } catch (RuntimeException e) {
                            return early + " " + queue.deleteTask(task) + " "
                                    + e.getClass().getSimpleName();
                        } finally {
                            if (transaction.isActive()) {
                                transaction.rollback();
                            }
                        }
                    }))
                    .startsWith("false " + end.equals("commit"));
        }
    }

    @Test
    void leases() {
        Queue queue = QueueFactory.getQueue("pull");
        Function<List<TaskHandle>, Object> shown = tasks -> tasks.stream()
                .map(task -> task.getName() + new String(task.getPayload(), UTF_8))
                .toList();
        assertThat(sides.agree("leases", side -> {
                    for (int i = 1; i <= 5; i++) {
                        queue.add(withMethod(TaskOptions.Method.PULL)
                                .taskName("t" + i)
                                .payload("p")
                                .tag("tag" + i % 2)
                                .etaMillis(i));
                    }
                    List<TaskHandle> first = queue.leaseTasksByTag(1, TimeUnit.HOURS, 2, null);
                    List<TaskHandle> even = queue.leaseTasksByTag(1, TimeUnit.HOURS, 9, "tag0");
                    queue.modifyTaskLease(first.get(0), 0, TimeUnit.SECONDS);
                    Thread.sleep(5);
                    return Stream.of(
                                    first,
                                    even,
                                    queue.leaseTasks(1, TimeUnit.HOURS, 9),
                                    queue.leaseTasks(1, TimeUnit.HOURS, 9))
                            .map(shown)
                            .toList();
                }))
                .isEqualTo("[[t1p, t3p], [t2p, t4p], [t5p, t1p], []]");
        sides.agree(
                "another's lease",
                side -> queue.modifyTaskLease(
                        new TaskHandle(withTaskName("t2").etaMillis(7), "pull"), 1, TimeUnit.HOURS));
    }

    @Test
    void requests() {
        compare(1, withUrl("/post").param("name", "Zoë & co").header("X-Own", "1"));
        compare(1, withUrl("/get").method(TaskOptions.Method.GET).param("q", "a b"));
        compare(1, withUrl("/put").method(TaskOptions.Method.PUT).payload("{}".getBytes(UTF_8), "application/json"));
        compare(1, withMethod(TaskOptions.Method.HEAD));
        compare(3, withUrl("/fail"));
        compare(2, withUrl("/moved").retryOptions(RetryOptions.Builder.withTaskRetryLimit(1)));
    }

    private static void compare(int attempts, TaskOptions task) {
        task.taskName(UUID.randomUUID().toString()).etaMillis(1_234_567);
        assertThat(sides.agree(task.toString(), side -> {
                    Queue queue = QueueFactory.getQueue("fast");
                    queue.add(task);
                    List<Object> requests = new ArrayList<>();
                    while (requests.size() < attempts) {
                        requests.add(
                                side == Sides.GOOGLE
                                        ? shown(GOOGLES_REQUESTS.poll(60, TimeUnit.SECONDS))
                                        : shown(site.next()));
                    }
                    if (side == Sides.KINDRED) {
                        Site.await(() -> queue.fetchStatistics().getNumTasks() == 0);
                    }
                    return requests + " and " + (site.seen.size() + GOOGLES_REQUESTS.size()) + " more";
                }))
                .contains("x-appengine-queuename=fast")
                .endsWith("and 0 more");
    }

    private static String shown(URLFetchRequest request) {
        Map<String, String> headers = new TreeMap<>();
        request.getHeaderList()
                .forEach(header -> headers.put(header.getKey().toLowerCase(Locale.ROOT), header.getValue()));
        return shown(new Site.Seen(
                request.getMethod().name(),
                request.getUrl().replaceFirst("http://[^/]*", ""),
                headers,
                request.getPayload().toStringUtf8(),
                "",
                "",
                null,
                false));
    }

    private static String shown(Site.Seen seen) {
        seen.headers().keySet().retainAll(COMPARED);
        return seen.method() + " " + seen.path() + " " + seen.headers() + " " + seen.body();
    }
}
