package dev.kindred.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.testing.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bson.Document;

/** A new store on the test cluster, opened through each of its routers alone, and the cluster's own view of it. */
public final class Routers implements AutoCloseable {
    public final List<String> urls = new ArrayList<>();
    public final List<Datastore> stores = new ArrayList<>();
    public final MongoClient client;
    private final String database;

    public Routers() {
        ConnectionString all = new ConnectionString(Backend.MONGODB.create().url());
        database = all.getDatabase();
        all.getHosts().forEach(host -> urls.add("mongodb://" + host + "/" + database));
        // An emulated cluster is slow, above all at an election.
        urls.forEach(url -> stores.add(Datastore.open(
                url, Settings.DEFAULTS.withNetworkTimeout(Duration.ofMinutes(2)).withAttempts(200))));
        client = MongoClients.create(urls.get(0));
    }

    public MongoCollection<Document> rows() {
        return client.getDatabase(database).getCollection("kindred");
    }

    public Document admin(Document command) {
        return client.getDatabase("admin").runCommand(command);
    }

    /** One figure of each shard's statistics for the collection, by the shard's name. */
    public Map<String, Long> byShard(String statistics, String... path) {
        Map<String, Long> figures = new TreeMap<>();
        for (Document shard :
                rows().aggregate(List.of(new Document("$collStats", new Document(statistics, new Document()))))) {
            figures.put(
                    shard.getString("shard"),
                    shard.getEmbedded(List.of(path), Number.class).longValue());
        }
        return figures;
    }

    @Override
    public void close() {
        stores.forEach(Datastore::close);
        client.close();
    }
}
