package dev.kindred.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kindred.cli.internal.view.PageLayout;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Renders the templates, which escape every value that they print. */
final class Views {
    private static final TemplateEngine ENGINE = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Views.class.getClassLoader(), "gg.jte.generated.kindred");

    final Receipts receipts = new Receipts();
    private final Datastore datastore;
    private final AccessGuard guard;

    Views(Datastore datastore, AccessGuard guard) {
        this.datastore = datastore;
        this.guard = guard;
    }

    static String parameter(Context request, String name) {
        return Objects.requireNonNullElse(request.queryParam(name), "");
    }

    static String field(Context request, String name) {
        return Objects.requireNonNullElse(request.formParam(name), "");
    }

    static long number(String text) {
        return text.isEmpty() ? 0 : (Long) ScalarType.INTEGER.parse(text);
    }

    PageLayout frame(String namespace) {
        List<String> kinds = datastore.list(Query.kind(Metadata.KIND).inNamespace(namespace)).stream()
                .map(kind -> requireNonNull(kind.key().name()))
                .sorted(Comparator.comparing(kind -> kind.startsWith("_")))
                .toList();
        Set<String> namespaces = new TreeSet<>(datastore.namespaces());
        namespaces.addAll(List.of("", namespace));
        return new PageLayout(namespace, List.copyOf(namespaces), kinds, guard.readOnly, guard.formSecret);
    }

    /** Shows a page in its frame, in the namespace that the request names. */
    void show(Context request, String template, Map<String, Object> parameters) {
        show(request, parameter(request, "ns"), template, parameters);
    }

    void show(Context request, String namespace, String template, Map<String, Object> parameters) {
        Map<String, Object> all = new HashMap<>(parameters);
        all.put("frame", frame(namespace));
        render(request, template, all);
    }

    static void render(Context request, String template, Map<String, Object> parameters) {
        StringOutput html = new StringOutput();
        ENGINE.render(template + ".jte", parameters, html);
        request.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
    }
}
