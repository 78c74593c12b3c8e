package dev.kindred.mongodb;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.MongoDatabases;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.Document;

/** Moves chunks of the store that is being tested, and kills the first shard's primary, on the cluster of {@code scripts/mongodb}. */
public final class Disturbance implements AutoCloseable {
    private final MongoClient client = MongoClients.create(System.getenv("KINDRED_TEST_MONGODB_URL"));
    private final Random random = new Random(1);
    private int moves;
    private int kills;

    /** False if none was moved, as during an election. Each shard keeps a chunk. */
    public boolean moveAChunk() {
        String collection = MongoDatabases.inUse().orElse("none") + ".kindred";
        try {
            MongoDatabase config = client.getDatabase("config");
            BsonDocument sharded = config.getCollection("collections", BsonDocument.class)
                    .find(new Document("_id", collection))
                    .first();
            if (sharded == null) {
                return false;
            }
            List<Document> chunks = config.getCollection("chunks")
                    .find(new Document("uuid", sharded.get("uuid")))
                    .into(new ArrayList<>());
            List<Document> spare =
                    chunks.stream().collect(Collectors.groupingBy(chunk -> chunk.getString("shard"))).values().stream()
                            .filter(ofOneShard -> ofOneShard.size() > 1)
                            .flatMap(List::stream)
                            .toList();
            Document chunk = spare.get(random.nextInt(spare.size()));
            admin(new Document("moveRange", collection)
                    .append("min", chunk.get("min"))
                    .append("max", chunk.get("max"))
                    .append("toShard", chunk.getString("shard").equals("shard1") ? "shard2" : "shard1")
                    .append("waitForDelete", true));
            moves++;
            return true;
        } catch (MongoException duringAnElection) {
            return false;
        }
    }

    /** Starts it again too. The shard must have three members. */
    public void killPrimary() {
        String set = admin(new Document("listShards", 1))
                .getList("shards", Document.class)
                .get(0)
                .getString("host");
        try (MongoClient shard = MongoClients.create("mongodb://" + set.substring(set.indexOf('/') + 1))) {
            Document hello = shard.getDatabase("admin").runCommand(new Document("hello", 1));
            int member = hello.getList("hosts", String.class).indexOf(hello.getString("primary")) + 1;
            String control = System.getenv("KINDRED_TEST_MONGODB_CONTROL") + "/shard1-" + member + "/control";
            Jvm.run(List.of(control, "kill"));
            kills++;
            Jvm.run(List.of(control, "start"));
        }
    }

    private Document admin(Document command) {
        return client.getDatabase("admin").runCommand(command);
    }

    public int moves() {
        return moves;
    }

    @Override
    public String toString() {
        return "chunks moved: " + moves + ", primaries killed: " + kills;
    }

    @Override
    public void close() {
        client.close();
    }
}
