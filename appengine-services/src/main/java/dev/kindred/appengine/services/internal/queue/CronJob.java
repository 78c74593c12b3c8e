package dev.kindred.appengine.services.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueRetryParameters;
import dev.kindred.appengine.services.internal.config.Fields;
import dev.kindred.appengine.services.internal.protocol.Digests;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * An entry of cron.xml.
 *
 * @param identity all that makes it this job, so that every process finds the same entity for it
 */
record CronJob(String url, Schedule schedule, TaskQueueRetryParameters retries, String identity) {
    private static final String ORIGIN = "0.1.0.1";
    private static final int USUAL_RETRIES = 5;

    static CronJob read(Fields fields) {
        fields.only(
                "url",
                "schedule",
                "timezone",
                "description",
                "target",
                "job_retry_limit",
                "job_age_limit",
                "min_backoff_seconds",
                "max_backoff_seconds",
                "max_doublings");
        QueueRules.warnOfTarget(fields);
        fields.matching("url", "/.*", "a path that begins with /");
        String url = fields.required("url");
        String text = fields.required("schedule");
        ZoneId zone = zoneOf(fields);
        // A job is retried only if it has retry parameters.
        TaskQueueRetryParameters given = Retries.read(fields, "job_retry_limit", "job_age_limit");
        TaskQueueRetryParameters retries = given.hasRetryLimit() || given.hasAgeLimitSec()
                ? given
                : given.toBuilder()
                        .setRetryLimit(given.getSerializedSize() == 0 ? 0 : USUAL_RETRIES)
                        .build();
        try {
            CronJob job =
                    new CronJob(escaped(url), ScheduleParser.parse(text, zone), retries, url + " " + text + " " + zone);
            job.call(0).check();
            return job;
        } catch (IllegalArgumentException e) {
            throw fields.fault("is wrong: " + e.getMessage());
        }
    }

    /** App Engine takes spaces and the like as they are written. */
    private static String escaped(String url) {
        return Pattern.compile("[ \"<>^`{|}]")
                .matcher(url)
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    }

    private static ZoneId zoneOf(Fields fields) {
        String name = fields.text("timezone").orElse("UTC");
        try {
            return ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw fields.fault("has the timezone '" + name + "', which must be a name such as Europe/Paris");
        }
    }

    ApplicationClient.Call call(long failures) {
        List<Map.Entry<String, String>> headers = List.of(
                Map.entry("X-AppEngine-Cron", "true"),
                Map.entry("X-AppEngine-QueueName", QueueRules.CRON.name()),
                Map.entry("X-AppEngine-TaskName", name()),
                Map.entry("X-AppEngine-TaskRetryCount", Long.toString(failures)));
        return new ApplicationClient.Call("GET", url, headers, new byte[0], ORIGIN, ApplicationClient.Call.LONGEST);
    }

    String name() {
        return Digests.nameOf(identity.getBytes(UTF_8));
    }
}
