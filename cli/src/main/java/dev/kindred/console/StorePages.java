package dev.kindred.console;

import static dev.kindred.console.Views.field;
import static dev.kindred.console.Views.parameter;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.ApiJson;
import dev.kindred.cli.internal.admin.IndexText;
import dev.kindred.cli.internal.admin.LocalAdmin;
import dev.kindred.cli.internal.gql.Gql;
import dev.kindred.cli.internal.gql.Schemas;
import dev.kindred.cli.internal.view.Grid;
import dev.kindred.cli.internal.view.KindSummary;
import dev.kindred.cli.internal.view.Links;
import dev.kindred.cli.internal.view.PageLayout;
import dev.kindred.cli.internal.view.SqlGrid;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.reporting.CatalogTables;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The pages about kinds, queries and the whole store. */
final class StorePages {
    private final LocalAdmin admin;
    private final Datastore datastore;
    private final Views views;

    StorePages(LocalAdmin admin, Views views) {
        this.admin = admin;
        this.datastore = admin.datastore();
        this.views = views;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/", this::overview);
        routes.get("/kind", this::kind);
        routes.get("/query", this::query);
        routes.get("/indexes", request -> indexes(request, Map.of()));
        routes.post("/indexes/build", this::build);
        routes.post("/indexes/drop", request -> changeIndex(request, index(request), admin::dropIndex));
        routes.get(
                "/storage",
                request -> views.show(
                        request,
                        "storage",
                        Map.of(
                                "sizes",
                                admin.kinds().stream()
                                        .sorted(Comparator.comparingLong(
                                                size -> -size.entityBytes() - size.indexBytes()))
                                        .toList())));
        routes.get(
                "/conflicts",
                request -> views.show(
                        request,
                        "conflicts",
                        Map.of(
                                "groups",
                                datastore.conflictsByGroup(),
                                "waiters",
                                datastore.locks().waiters(),
                                "waits",
                                datastore.locks().waitsByKey())));
        routes.get(
                "/export",
                request -> Api.export(
                        request.header("Content-Disposition", "attachment; filename=\"kindred-export.jsonl\""), admin));
    }

    private void overview(Context request) {
        PageLayout frame = views.frame(parameter(request, "ns"));
        Schemas schemas = new Schemas(datastore);
        List<KindSummary> kinds = frame.kinds().stream()
                .map(kind -> KindSummary.of(schemas.of(kind), frame.namespace(), datastore))
                .toList();
        Views.render(request, "overview", Map.of("frame", frame, "kinds", kinds, "statistics", datastore.statistics()));
    }

    private void kind(Context request) {
        // A name that no kind can have is refused here, and not halfway through the page.
        String kind = Key.incomplete(parameter(request, "name")).kind();
        views.show(
                request,
                "kind",
                Map.of(
                        "kind",
                        kind,
                        "hints",
                        Schemas.unknown(datastore, kind, List.of()),
                        "grid",
                        grid(request, Query.kind(kind).inNamespace(parameter(request, "ns")))));
    }

    private Grid grid(Context request, Query query) {
        String after = parameter(request, "after");
        return Grid.of(
                datastore,
                query,
                after.isEmpty() ? null : Cursor.parse(after),
                Views.number(parameter(request, "before")),
                (int) Math.max(0, Math.min(Short.MAX_VALUE, Views.number(parameter(request, "column")))));
    }

    private void sql(Context request) {
        String sql = parameter(request, "sql");
        Map<String, Object> page = new HashMap<>(Map.of("sql", sql));
        try {
            if (sql.isBlank()) {
                page.put("tables", CatalogTables.of(datastore));
            } else {
                page.put("grid", SqlGrid.of(admin, sql, parameter(request, "ns")));
            }
        } catch (IllegalArgumentException | DatastoreException e) {
            request.status(Failures.statusOf(e));
            page.put("problem", String.valueOf(e.getMessage()));
        }
        views.show(request, "sql", page);
    }

    private void query(Context request) {
        if (request.queryParam("sql") != null) {
            sql(request);
            return;
        }
        String gql = parameter(request, "gql");
        Map<String, Object> page = new HashMap<>(Map.of("gql", gql));
        try {
            if (!gql.isBlank()) {
                Query query = Gql.parse(gql, parameter(request, "ns"), Map.of(), datastore);
                page.put("grid", grid(request, query));
                page.put("hints", Schemas.unknown(datastore, query));
            }
        } catch (IllegalArgumentException | DatastoreException e) {
            request.status(Failures.statusOf(e));
            page.put("problem", String.valueOf(e.getMessage()));
        }
        views.show(request, "query", page);
    }

    private void indexes(Context request, Map<String, Object> refusal) {
        Admin.Indexes indexes = admin.indexes();
        Map<String, Long> totals = new HashMap<>();
        indexes.declared().stream()
                .filter(status -> status.state() == IndexStatus.State.BUILDING)
                .forEach(status -> totals.computeIfAbsent(status.index().kind(), this::count));
        Map<String, Object> page = new HashMap<>(refusal);
        page.putAll(Map.of("indexes", indexes, "totals", totals));
        views.show(request, "indexes", page);
    }

    private long count(String kind) {
        return datastore.namespaces().stream()
                .mapToLong(namespace -> datastore.count(Query.kind(kind).inNamespace(namespace)))
                .sum();
    }

    private void build(Context request) {
        String text = field(request, "text");
        try {
            Index index = index(request);
            List<String> hints = Schemas.unknown(datastore, index);
            if (hints.isEmpty() || text.isEmpty() || request.formParam("anyway") != null) {
                changeIndex(request, index, datastore::declare);
            } else {
                indexes(
                        request.status(HttpStatus.BAD_REQUEST),
                        Map.of(
                                "text",
                                text,
                                "problem",
                                "Nothing was built. " + String.join(" ", hints),
                                "doubted",
                                true));
            }
        } catch (IllegalArgumentException | DatastoreException e) {
            indexes(
                    request.status(Failures.statusOf(e)),
                    Map.of("text", text, "problem", String.valueOf(e.getMessage())));
        }
    }

    /** Buttons send an index as JSON, which any name survives, and a person types it as text. */
    private static Index index(Context request) {
        String json = field(request, "json");
        return json.isEmpty() ? IndexText.parse(field(request, "text")) : ApiJson.JSON.readValue(json, Index.class);
    }

    private void changeIndex(Context request, Index index, Consumer<Index> change) {
        views.receipts.changeOnce(request, () -> {
            change.accept(index);
            return Links.to("/indexes", "ns", parameter(request, "ns"));
        });
    }
}
