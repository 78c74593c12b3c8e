package dev.kindred.mongodb.internal;

import com.mongodb.MongoException;
import com.mongodb.client.model.Filters;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.time.Duration;
import java.util.List;
import org.bson.conversions.Bson;

/** A store in one collection, which a sharded cluster spreads by {@link Partitions}. */
final class MongoStore implements Store {
    private static final System.Logger LOG = System.getLogger(MongoStore.class.getName());

    private final Cluster cluster;
    private final Fences fences = new Fences();
    private final RowQueues queues = new RowQueues();

    MongoStore(Cluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public Snapshot snapshot() {
        return new MongoSnapshot(cluster, null);
    }

    @Override
    public boolean commit(Batch batch) {
        return queues.inTurn(batch, cluster.millisLeft(), () -> send(batch));
    }

    private boolean send(Batch batch) {
        Fences.Fence fence = fences.take();
        try {
            return new MongoCommit(cluster, batch, fence).run();
        } finally {
            fences.giveBack(fence);
        }
    }

    @Override
    public void close() {
        try {
            List<Bson> own = fences.ofThisProcess();
            if (!own.isEmpty()) {
                Deadline.after(Duration.ofSeconds(2))
                        .call(() -> cluster.timedRows().deleteMany(Filters.or(own)));
            }
        } catch (MongoException e) {
            LOG.log(System.Logger.Level.DEBUG, "Fences are left to the next change of the catalog", e);
        } finally {
            cluster.client.close();
        }
    }
}
