package dev.kindred.appengine.services.internal.queue;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueRetryParameters;
import dev.kindred.appengine.services.internal.config.Fields;
import java.time.Duration;

/** App Engine's rules for a task that fails. */
final class Retries {
    private Retries() {}

    /** @param limit the name of the field that limits the retries: task_retry_limit or job_retry_limit */
    static TaskQueueRetryParameters read(Fields fields, String limit, String ageLimit) {
        TaskQueueRetryParameters.Builder retries = TaskQueueRetryParameters.newBuilder();
        fields.integer(limit).ifPresent(retries::setRetryLimit);
        fields.seconds(ageLimit).ifPresent(retries::setAgeLimitSec);
        fields.decimal("min_backoff_seconds").ifPresent(retries::setMinBackoffSec);
        fields.decimal("max_backoff_seconds").ifPresent(retries::setMaxBackoffSec);
        fields.integer("max_doublings").ifPresent(retries::setMaxDoublings);
        if (!retries.hasMaxBackoffSec() && retries.getMinBackoffSec() > retries.getMaxBackoffSec()) {
            retries.setMaxBackoffSec(retries.getMinBackoffSec());
        }
        return retries.build();
    }

    /** With both limits, a task is given up only when it has passed both. */
    static boolean allow(TaskQueueRetryParameters rules, long failures, Duration age) {
        return (!rules.hasRetryLimit() && !rules.hasAgeLimitSec())
                || (rules.hasRetryLimit() && failures <= rules.getRetryLimit())
                || (rules.hasAgeLimitSec() && age.compareTo(Duration.ofSeconds(rules.getAgeLimitSec())) <= 0);
    }

    /** The pause doubles so many times, and then grows by its last length. */
    static Duration pause(TaskQueueRetryParameters rules, long failures) {
        int doublings = (int) Math.min(failures - 1, rules.getMaxDoublings());
        double seconds = Math.scalb(rules.getMinBackoffSec(), doublings) * (double) (failures - doublings);
        return Duration.ofMillis((long) (Math.min(seconds, rules.getMaxBackoffSec()) * 1_000));
    }
}
