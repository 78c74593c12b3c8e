package dev.kindred.appengine.services.internal.queue;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueRetryParameters;
import dev.kindred.appengine.services.internal.config.EntryFile;
import dev.kindred.appengine.services.internal.config.Fields;
import java.net.URL;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What queue.xml says of a queue. The limits hold for all processes together.
 *
 * @param rate tasks for each second; 0 pauses the queue
 * @param bucketSize how many may start at once after a quiet time
 */
record QueueRules(
        String name, boolean pull, double rate, int bucketSize, int concurrency, TaskQueueRetryParameters retries) {
    private static final System.Logger LOG = System.getLogger(QueueRules.class.getName());
    private static final int USUAL_BUCKET = 5;
    private static final int USUAL_CONCURRENCY = 1_000;

    static final QueueRules DEFAULT = new QueueRules(
            "default", false, 5, USUAL_BUCKET, USUAL_CONCURRENCY, TaskQueueRetryParameters.getDefaultInstance());

    /** No application can name this queue. */
    static final QueueRules CRON =
            new QueueRules("__cron", false, 500, 500, USUAL_CONCURRENCY, TaskQueueRetryParameters.getDefaultInstance());

    static Collection<QueueRules> readAll(@Nullable URL file) {
        Map<String, QueueRules> byName = new LinkedHashMap<>();
        for (Fields fields : EntryFile.read(file, "queue")) {
            QueueRules rules = read(fields);
            if (byName.put(rules.name, rules) != null) {
                throw fields.fault("has the name of an earlier one");
            }
        }
        byName.putIfAbsent(DEFAULT.name, DEFAULT);
        return byName.values();
    }

    private static QueueRules read(Fields fields) {
        fields.only(
                "name",
                "mode",
                "rate",
                "bucket_size",
                "max_concurrent_requests",
                "target",
                "task_retry_limit",
                "task_age_limit",
                "min_backoff_seconds",
                "max_backoff_seconds",
                "max_doublings");
        fields.matching("name", "[a-zA-Z0-9-]{1,100}", "up to 100 letters, digits and hyphens");
        boolean pull = fields.matching("mode", "push|pull", "push or pull")
                .orElse("push")
                .equals("pull");
        warnOfTarget(fields);
        return new QueueRules(
                fields.required("name"),
                pull,
                pull ? 0 : fields.rate("rate").orElseThrow(() -> fields.fault("needs a 'rate', such as 5/s")),
                Math.max(1, fields.integer("bucket_size").orElse(USUAL_BUCKET)),
                fields.integer("max_concurrent_requests").orElse(USUAL_CONCURRENCY),
                Retries.read(fields, "task_retry_limit", "task_age_limit"));
    }

    static void warnOfTarget(Fields fields) {
        fields.text("target")
                .filter(target -> !target.equals("default"))
                .ifPresent(target -> LOG.log(
                        System.Logger.Level.WARNING,
                        fields.place() + " has the target '" + target + "'. Its requests go to this application."));
    }
}
