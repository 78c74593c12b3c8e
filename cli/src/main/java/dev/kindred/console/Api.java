package dev.kindred.console;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.ApiJson;
import dev.kindred.cli.internal.admin.SqlRequest;
import dev.kindred.cli.internal.admin.TemporaryFile;
import dev.kindred.cli.internal.rows.ImportOptions;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** The endpoints of docs/remote-api.md. */
final class Api {
    private static final String JSON_LINES = "application/jsonl; charset=utf-8";

    private record DeleteOptions(boolean dryRun) {}

    private record CheckOptions(boolean repair) {}

    private record BuildOptions(boolean anyway) {}

    private record NoOptions() {}

    private final Admin admin;
    private final AccessGuard guard;

    Api(Admin admin, AccessGuard guard) {
        this.admin = admin;
        this.guard = guard;
    }

    void addTo(RoutesConfig routes) {
        routes.post("/api/get", plain(request -> reply(request, admin.get(list(request, Key[].class)))));
        routes.post("/api/put", plain(request -> reply(request, allowed(true).put(list(request, Entity[].class)))));
        routes.post("/api/delete", request -> {
            boolean dryRun = parameters(request, DeleteOptions.class).dryRun();
            reply(request, allowed(!dryRun).delete(list(request, Key[].class), dryRun));
        });
        routes.post("/api/query", plain(this::query));
        routes.post("/api/sql", plain(this::sql));
        routes.get("/api/kinds", plain(request -> reply(request, admin.kinds())));
        routes.get("/api/indexes", plain(request -> reply(request, admin.indexes())));
        routes.post("/api/indexes/build", request -> {
            boolean anyway = parameters(request, BuildOptions.class).anyway();
            allowed(true).buildIndexes(list(request, Index[].class), anyway);
            reply(request, admin.indexes());
        });
        routes.post("/api/indexes/drop", plain(request -> {
            allowed(true).dropIndex(body(request, Index.class));
            reply(request, admin.indexes());
        }));
        routes.post("/api/check", request -> {
            boolean repair = parameters(request, CheckOptions.class).repair();
            reply(request, allowed(repair).check(repair));
        });
        routes.get("/api/export", plain(request -> export(request, admin)));
        routes.post("/api/import", request -> {
            ImportOptions options = parameters(request, ImportOptions.class);
            // Read first: a client that is still sending would not hear a refusal.
            try (TemporaryFile file = TemporaryFile.of(request.bodyInputStream())) {
                reply(request, allowed(!options.dryRun).importFile(file.path(), options, done -> {}));
            }
        });
    }

    /** An endpoint that has no parameters. */
    private static Handler plain(Handler endpoint) {
        return request -> {
            parameters(request, NoOptions.class);
            endpoint.handle(request);
        };
    }

    private Admin allowed(boolean writes) {
        if (writes) {
            guard.requireWritable();
        }
        return admin;
    }

    static void export(Context request, Admin admin) throws IOException {
        admin.export(request.contentType(JSON_LINES).res().getOutputStream());
    }

    private void query(Context request) throws IOException {
        Admin.QueryRequest query = body(request, Admin.QueryRequest.class);
        if (query.gql() == null) {
            throw new IllegalArgumentException("The body needs the query, as in {\"gql\":\"SELECT * FROM Post\"}.");
        }
        OutputStream out = request.contentType(JSON_LINES).res().getOutputStream();
        writeLine(out, new ApiJson.End(admin.query(query, entity -> writeLine(out, entity))));
    }

    private void sql(Context request) throws IOException {
        SqlRequest query = body(request, SqlRequest.class);
        if (query.sql() == null) {
            throw new IllegalArgumentException("The body needs the query, as in {\"sql\":\"select * from post\"}.");
        }
        OutputStream out = request.contentType(JSON_LINES).res().getOutputStream();
        long rows = admin.sql(query, new SqlRequest.Results() {
            @Override
            public void columns(List<String> names) {
                writeLine(out, new ApiJson.Header(names));
            }

            @Override
            public void row(List<@Nullable Object> values) {
                writeLine(out, values);
            }
        });
        writeLine(out, new ApiJson.RowCount(rows));
    }

    static void writeLine(OutputStream out, Object value) {
        try {
            out.write(ApiJson.JSON.writeValueAsBytes(value));
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void reply(Context request, Object body) {
        request.contentType("application/json").result(ApiJson.JSON.writeValueAsBytes(body));
    }

    private static <T> List<T> list(Context request, Class<T[]> type) throws IOException {
        List<T> items = Arrays.asList(body(request, type));
        if (items.contains(null)) {
            throw new IllegalArgumentException("The array in the body has a null.");
        }
        return items;
    }

    private static <T> T body(Context request, Class<T> type) throws IOException {
        byte[] bytes = request.bodyInputStream().readNBytes((int) Limits.TRANSACTION_BYTES + 1);
        if (bytes.length > Limits.TRANSACTION_BYTES) {
            throw new IllegalArgumentException(
                    "The body is larger than a transaction may be. Split it, or use the import.");
        }
        try {
            T body = ApiJson.JSON.readValue(bytes, type);
            if (body == null) {
                throw new IllegalArgumentException("The body must not be null.");
            }
            return body;
        } catch (JacksonException e) {
            String problem = e.getCause() instanceof IllegalArgumentException cause
                    ? cause.getMessage()
                    : e.getOriginalMessage();
            throw new IllegalArgumentException(
                    "The body must be " + (type.isArray() ? "a JSON array" : "a JSON object")
                            + " as the remote API describes: " + problem,
                    e);
        }
    }

    /** A misspelt dryRun must not make a real run. */
    private static <T> T parameters(Context request, Class<T> type) {
        Map<String, String> given = new HashMap<>();
        request.queryParamMap().forEach((name, values) -> {
            if (values.size() != 1 || (name.equals("dryRun") && !values.get(0).matches("true|false"))) {
                throw new IllegalArgumentException(
                        "The parameter '" + name + "' needs one value; that of dryRun is true or false.");
            }
            given.put(name, values.get(0));
        });
        try {
            return ApiJson.JSON.convertValue(given, type);
        } catch (UnrecognizedPropertyException e) {
            throw new IllegalArgumentException(
                    "There is no parameter '" + e.getPropertyName() + "' here. There are " + e.getKnownPropertyIds()
                            + ".",
                    e);
        } catch (JacksonException e) {
            throw new IllegalArgumentException("A parameter has a wrong value: " + e.getOriginalMessage(), e);
        }
    }
}
