package dev.kindred.mongodb.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.spi.StoreProvider;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.Document;

/** Opens the stores at MongoDB's URLs. The URL names the database, and {@code kindred.table} the collection. */
public final class MongoProvider implements StoreProvider {
    private static final int WIRE_VERSION_OF_7_0 = 21;
    private static final Pattern WITHOUT_PASSWORD =
            Pattern.compile("(?<scheme>[^/]+//)((?<user>[^:/@]+)@)?(?<rest>[^/@]+/.*)");
    private static final Document SHARD_KEY = new Document(Rows.PARTITION, "hashed").append(Rows.KEY, 1);

    @Override
    public String urlForms() {
        return "a mongodb:// URL";
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("mongodb://") || url.startsWith("mongodb+srv://");
    }

    @Override
    public Store open(String url, Settings settings) {
        if (Boolean.TRUE.equals(settings.journal())) {
            throw new StoreException(
                    "A store on MongoDB has no journal, which would send every commit through one shard. Remove kindred.journal.");
        }
        ConnectionString parsed = parse(url, settings);
        MongoClient client = connect(parsed, settings);
        boolean opened = false;
        try {
            prepare(client, databaseOf(client, parsed, settings), settings.table());
            opened = true;
            return new MongoStore(new Cluster(
                    client,
                    client.getDatabase(requireNonNull(parsed.getDatabase()))
                            .getCollection(settings.table(), BsonDocument.class),
                    settings.networkTimeout()));
        } catch (MongoException e) {
            throw unusable(parsed, e);
        } finally {
            if (!opened) {
                client.close();
            }
        }
    }

    @Override
    public boolean exists(String url, Settings settings) {
        ConnectionString parsed = parse(url, settings);
        try (MongoClient client = connect(parsed, settings)) {
            return has(databaseOf(client, parsed, settings), settings.table());
        } catch (MongoException e) {
            throw unusable(parsed, e);
        }
    }

    /** The settings' user and password go into the URL, so that its authSource and authMechanism apply to them. */
    private static String withLogin(String url, Settings settings) {
        Matcher parts = WITHOUT_PASSWORD.matcher(url);
        if (!parts.matches() || (parts.group("user") == null && settings.user() == null)) {
            return url;
        }
        String password = settings.password();
        return parts.group("scheme")
                + Objects.requireNonNullElseGet(parts.group("user"), () -> encoded(requireNonNull(settings.user())))
                + (password == null ? "" : ":" + encoded(password))
                + "@"
                + parts.group("rest");
    }

    /** The driver takes a plus in a login for a plus, and not for a space. */
    private static String encoded(String login) {
        return URLEncoder.encode(login, UTF_8).replace("+", "%20");
    }

    private static ConnectionString parse(String url, Settings settings) {
        ConnectionString parsed;
        try {
            parsed = new ConnectionString(withLogin(url, settings));
        } catch (IllegalArgumentException | MongoException quotesTheUrl) {
            parsed = null;
        }
        if (parsed == null || parsed.getDatabase() == null) {
            throw new StoreException(
                    "A URL for MongoDB has the form mongodb://USER:PASSWORD@HOST1,HOST2/DATABASE, with any special characters of the password percent-encoded.");
        }
        return parsed;
    }

    /** The contracts need the primary and a majority, whatever the URL says. */
    private static MongoClient connect(ConnectionString url, Settings settings) {
        return MongoClients.create(MongoClientSettings.builder()
                .applyToConnectionPoolSettings(pool -> {
                    if (settings.connections() > 0) {
                        pool.maxSize(settings.connections());
                    }
                })
                .applyConnectionString(url)
                .readPreference(ReadPreference.primary())
                .readConcern(ReadConcern.DEFAULT)
                .writeConcern(WriteConcern.MAJORITY)
                .build());
    }

    private static MongoDatabase databaseOf(MongoClient client, ConnectionString url, Settings settings) {
        return client.getDatabase(requireNonNull(url.getDatabase()))
                .withTimeout(settings.networkTimeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    private static boolean has(MongoDatabase database, String name) {
        return database.listCollections().filter(Filters.eq("name", name)).first() != null;
    }

    private static void prepare(MongoClient client, MongoDatabase database, String name) {
        Document server = database.runCommand(new Document("hello", 1));
        boolean sharded = "isdbgrid".equals(server.getString("msg"));
        if (server.getInteger("maxWireVersion") < WIRE_VERSION_OF_7_0 || (!sharded && !server.containsKey("setName"))) {
            throw new StoreException(
                    "Kindred needs the transactions of MongoDB 7.0 or later. Give the URL of a sharded cluster's routers, or of a replica set, which may have one member.");
        }
        Document existing =
                database.listCollections().filter(Filters.eq("name", name)).first();
        BsonDocument any = existing == null
                ? null
                : database.getCollection(name, BsonDocument.class).find().first();
        // A collation would sort keys otherwise, and a capped collection drops its oldest rows.
        if ((existing != null && !existing.get("options", new Document()).isEmpty())
                || (any != null && !(any.isString(Rows.KEY) && any.isInt32(Rows.PARTITION)))) {
            throw new StoreException("The collection " + name
                    + " has options or documents that are not Kindred's. Name a new one with kindred.table.");
        }
        if (sharded && any == null) {
            client.getDatabase("admin")
                    .withTimeout(requireNonNull(database.getTimeout(TimeUnit.MILLISECONDS)), TimeUnit.MILLISECONDS)
                    .runCommand(
                            new Document("shardCollection", database.getName() + "." + name).append("key", SHARD_KEY));
        } else if (existing == null) {
            database.createCollection(name);
        }
    }

    private static StoreException unusable(ConnectionString url, MongoException e) {
        return new StoreException(
                "Cannot use MongoDB at %s: %s Check the URL, the user and its rights, and that the cluster runs."
                        .formatted(url.getHosts(), e.getMessage()),
                e);
    }
}
