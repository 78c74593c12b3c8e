package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.kindred.appengine.services.internal.protocol.StoredVersions;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The cron jobs as a backlog, with one entity for each that says when it is next due. That time is set when a run has
 * ended, so runs never overlap, and all that were missed while no process ran come down to one. A process touches only
 * the jobs of its own file, which may differ from another's during an upgrade.
 */
final class CronTable implements Backlog {
    private static final System.Logger LOG = System.getLogger(CronTable.class.getName());
    private static final String KIND = "_Cron";

    private final Datastore datastore;
    private final Map<Key, CronJob> jobs = new LinkedHashMap<>();

    CronTable(Datastore datastore, List<CronJob> given) {
        this.datastore = datastore;
        given.forEach(job -> jobs.put(Key.of(KIND, job.name()), job));
    }

    @Override
    public QueueRules rules() {
        return QueueRules.CRON;
    }

    private CronJob jobOf(Key key) {
        return requireNonNull(jobs.get(key));
    }

    private Entity scheduled(Key key) {
        CronJob job = jobOf(key);
        return Entity.builder(key)
                .set(DUE, job.schedule().after(Instant.now()))
                .setUnindexed("job", job.identity())
                .build();
    }

    @Override
    public List<Entity> earliest(int limit) {
        Map<Key, Entity> stored = datastore.getAll(jobs.keySet());
        jobs.keySet().stream()
                .filter(key -> !stored.containsKey(key))
                .forEach(key -> StoredVersions.replace(datastore, scheduled(key), StoredVersions.ABSENT));
        return stored.values().stream()
                .sorted(Comparator.comparing(Backlog::dueOf))
                .limit(limit)
                .toList();
    }

    @Override
    public ApplicationClient.Call callOf(Entity work) {
        return jobOf(work.key()).call(Run.failuresOf(work));
    }

    @Override
    public void settle(List<Run> runs) {
        for (Run run : runs) {
            Key key = run.work().key();
            if (!run.succeeded() && run.status() != Run.UNDELIVERED) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "The cron job " + jobOf(key).url() + " failed with " + run.status() + ".");
            }
            StoredVersions.replace(
                    datastore,
                    run.again(jobOf(key).retries()).orElseGet(() -> scheduled(key)),
                    run.work().version());
        }
    }
}
