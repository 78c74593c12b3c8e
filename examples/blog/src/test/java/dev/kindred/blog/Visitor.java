package dev.kindred.blog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Uses the blog over HTTP, as a browser would. */
final class Visitor {
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    private final URI site;

    /** A page, after any redirect. */
    record Answer(int status, String path, Document html) {
        List<String> texts(String selector) {
            return html.select(selector).stream().map(Element::wholeText).toList();
        }

        String value(String field) {
            Element control = html.expectFirst("form [name=" + field + "]");
            return control.nameIs("textarea") ? control.wholeText() : control.val();
        }
    }

    Visitor(URI site) {
        this.site = site;
    }

    Answer get(String path) {
        return send(HttpRequest.newBuilder(site.resolve(path)));
    }

    Answer post(String path, Map<String, String> fields, String... headers) {
        return post(
                path,
                fields.entrySet().stream()
                        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                        .collect(joining("&")),
                headers);
    }

    Answer post(String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(site.resolve(path))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return send(request);
    }

    /** Sends the page's form that has these fields, with the other fields as the page has them. */
    Answer submit(Answer page, Map<String, String> typed) {
        Element form = page.html().expectFirst("form:has([name=name])");
        Map<String, String> fields = new HashMap<>();
        form.select("[name]").forEach(control -> fields.put(control.attr("name"), page.value(control.attr("name"))));
        assertThat(fields.keySet()).containsAll(typed.keySet());
        fields.putAll(typed);
        return post(form.attr("action"), fields);
    }

    Answer write(String title, String tags) {
        return post("/entries", Map.of("title", title, "body", "The text of " + title, "tags", tags, "name", "Writer"));
    }

    /** The texts on each page, from the given one to the last. */
    List<List<String>> pages(String path, String selector) {
        Answer page = get(path);
        List<List<String>> pages = new ArrayList<>(List.of(page.texts(selector)));
        page.html().select("a[rel=next]").forEach(next -> pages.addAll(pages(next.attr("href"), selector)));
        return pages;
    }

    private Answer send(HttpRequest.Builder request) {
        HttpResponse<String> response = client.sendAsync(
                        request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.uri().getPath(), Jsoup.parse(response.body()));
    }
}
