package dev.kindred.cli.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kindred.cli.internal.rows.ImportOptions;
import dev.kindred.cli.internal.rows.ImportReport;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.engine.Inventory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Works on the store of a running console, through the remote API. */
public final class RemoteAdmin implements Admin {
    private static final Pattern TOKEN = Pattern.compile("(?:.*&)?token=([^&]*).*");
    private static final Pattern EXPORT_END = Pattern.compile("(?s).*\n\\{\"end\":\\{\"entities\":\\d+}}\n");
    private static final int TAIL_BYTES = 64;

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final String base;
    private final String token;

    /** The token is the one in the URL, as the console prints it, or else {@code otherToken}. */
    public RemoteAdmin(String url, @Nullable String otherToken) {
        URI uri = parse(url);
        Matcher inUrl = TOKEN.matcher(String.valueOf(uri.getQuery()));
        String given = inUrl.matches() ? inUrl.group(1) : otherToken;
        if (given == null || !given.matches("[!-~]+")) {
            throw new IllegalArgumentException(
                    "The console needs its token. Give the whole URL that it printed, or set KINDRED_TOKEN.");
        }
        this.token = given;
        this.base = uri.getScheme() + "://" + uri.getHost() + ":" + uri.getPort();
    }

    private static URI parse(String url) {
        String refusal = "The URL of a console has a host and a port, as in http://127.0.0.1:8079/?token=...";
        try {
            URI uri = new URI(url);
            if (uri.getHost() == null || uri.getPort() < 1 || uri.getPort() > 65_535) {
                throw new IllegalArgumentException(refusal);
            }
            return uri;
        } catch (URISyntaxException quotesTheToken) {
            throw new IllegalArgumentException(refusal);
        }
    }

    @Override
    public List<Entity> get(List<Key> keys) {
        return List.of(call("get", Map.of(), json(keys), Entity[].class));
    }

    @Override
    public List<Key> put(List<Entity> entities) {
        return List.of(call("put", Map.of(), json(entities), Key[].class));
    }

    @Override
    public Deletion delete(List<Key> keys, boolean dryRun) {
        return call("delete", Map.of("dryRun", dryRun), json(keys), Deletion.class);
    }

    @Override
    public QueryOutcome query(QueryRequest request, Consumer<Entity> action) {
        return ApiJson.JSON
                .readValue(stream("query", request, line -> action.accept(EntityJson.parse(line))), ApiJson.End.class)
                .end();
    }

    @Override
    public long sql(SqlRequest request, SqlRequest.Results results) {
        String end = stream("sql", request, line -> {
            if (line.startsWith("[")) {
                results.row(Arrays.asList(ApiJson.JSON.readValue(line, Object[].class)));
            } else {
                results.columns(
                        ApiJson.JSON.readValue(line, ApiJson.Header.class).columns());
            }
        });
        return ApiJson.JSON.readValue(end, ApiJson.RowCount.class).end();
    }

    /** Hands on each line of an answer in JSON Lines but the last, which it returns. */
    private String stream(String path, Object request, Consumer<String> action) {
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(send(path, Map.of(), json(request)), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("{\"end\"")) {
                    return line;
                }
                if (line.startsWith("{\"error\"")) {
                    throw new DatastoreException(
                            ApiJson.JSON.readValue(line, ApiJson.Failure.class).error());
                }
                action.accept(line);
            }
            throw new IOException("the results stop short");
        } catch (IOException e) {
            throw lost(e);
        }
    }

    @Override
    public List<Inventory.Size> kinds() {
        return List.of(call("kinds", Map.of(), null, Inventory.Size[].class));
    }

    @Override
    public Indexes indexes() {
        return call("indexes", Map.of(), null, Indexes.class);
    }

    @Override
    public void buildIndexes(List<Index> indexes, boolean anyway) {
        call("indexes/build", anyway ? Map.of("anyway", true) : Map.of(), json(indexes), Indexes.class);
    }

    @Override
    public void dropIndex(Index index) {
        call("indexes/drop", Map.of(), json(index), Indexes.class);
    }

    @Override
    public Checker.Report check(boolean repair) {
        return call("check", Map.of("repair", repair), BodyPublishers.noBody(), Checker.Report.class);
    }

    @Override
    public void export(OutputStream out) throws IOException {
        String tail = "";
        try (InputStream in = send("export", Map.of(), null)) {
            for (byte[] block = readBlock(in); block.length > 0; block = readBlock(in)) {
                out.write(block);
                int kept = Math.min(block.length, TAIL_BYTES);
                tail = tail.substring(Math.max(0, tail.length() - TAIL_BYTES))
                        + new String(block, block.length - kept, kept, UTF_8);
            }
        }
        if (!EXPORT_END.matcher(tail).matches()) {
            throw new DatastoreException("The console at " + base + " broke off the export. Its log has the cause.");
        }
    }

    private byte[] readBlock(InputStream in) {
        try {
            return in.readNBytes(1 << 16);
        } catch (IOException e) {
            throw lost(e);
        }
    }

    @Override
    public ImportReport importFile(Path file, ImportOptions options, DoubleConsumer progress) throws IOException {
        return call(
                "import",
                ApiJson.JSON.convertValue(options, Map.class),
                BodyPublishers.ofFile(file),
                ImportReport.class);
    }

    private static BodyPublisher json(Object body) {
        return BodyPublishers.ofByteArray(ApiJson.JSON.writeValueAsBytes(body));
    }

    private <T> T call(String path, Map<?, ?> parameters, @Nullable BodyPublisher body, Class<T> result) {
        try (InputStream in = send(path, parameters, body)) {
            return ApiJson.JSON.readValue(in, result);
        } catch (IOException | JacksonException e) {
            throw lost(e);
        }
    }

    private InputStream send(String path, Map<?, ?> parameters, @Nullable BodyPublisher body) {
        String query = parameters.entrySet().stream()
                .filter(entry -> entry.getValue() != null)
                .map(entry -> entry.getKey() + "="
                        + URLEncoder.encode(entry.getValue().toString(), UTF_8))
                .collect(joining("&"));
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + "/api/" + path + "?" + query))
                .header("Authorization", "Bearer " + token);
        try {
            HttpResponse<InputStream> response = client.send(
                    (body == null ? request : request.POST(body)).build(), HttpResponse.BodyHandlers.ofInputStream());
            if (response.statusCode() != 200) {
                throw refusal(response);
            }
            return response.body();
        } catch (ConnectException e) {
            throw new DatastoreException(
                    "Nothing answers at " + base + ". Check that the console runs, and its port.", e);
        } catch (IOException e) {
            throw lost(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw lost(e);
        }
    }

    private RuntimeException refusal(HttpResponse<InputStream> response) throws IOException {
        try (InputStream in = response.body()) {
            String message = ApiJson.JSON.readValue(in, ApiJson.Failure.class).error();
            return response.statusCode() == 400
                    ? new IllegalArgumentException(message)
                    : new DatastoreException(message);
        } catch (JacksonException e) {
            return new DatastoreException(
                    base + " is not a Kindred console: it answers with status " + response.statusCode() + ".", e);
        }
    }

    private DatastoreException lost(Exception cause) {
        return new DatastoreException(
                "No whole answer came from a console at " + base + " ("
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse("")
                        + "). If this was a write, look at the data before you repeat it.",
                cause);
    }

    @Override
    public void close() {}
}
