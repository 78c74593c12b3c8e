package dev.kindred.blog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Uses the blog over HTTP, as a browser would. */
final class Visitor {
    static final String PASSWORD = "a long enough password";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final URI site;
    private final List<String> headers = new ArrayList<>();
    String cookie = "";
    String token = "";

    record File(String field, String name, byte[] bytes) {}

    /** A response, after any redirect. */
    record Answer(int status, String path, HttpHeaders headers, byte[] bytes) {
        String text() {
            return new String(bytes, UTF_8);
        }

        Document html() {
            return Jsoup.parse(text());
        }

        String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        List<String> texts(String selector) {
            return html().select(selector).eachText();
        }

        String attribute(String selector, String name) {
            return html().expectFirst(selector).attr(name);
        }

        String value(String field) {
            Element control = html().expectFirst("form [name=" + field + "]");
            return control.nameIs("textarea") ? control.wholeText() : control.val();
        }
    }

    Visitor(URI site) {
        this.site = site;
    }

    /** The same session at a server, sending these headers too. */
    Visitor at(URI server, String... more) {
        Visitor copy = new Visitor(server);
        copy.cookie = cookie;
        copy.token = token;
        copy.headers.addAll(List.of(more));
        return copy;
    }

    Visitor with(String... more) {
        return at(site, more);
    }

    Visitor signUp(String name) {
        assertThat(post("/sign-up", Map.of("name", name, "password", PASSWORD)).texts(".user"))
                .containsExactly(name);
        return this;
    }

    Answer signIn(String name, String password) {
        return post("/sign-in", Map.of("name", name, "password", password));
    }

    Answer get(String path) {
        return send(request(path));
    }

    Answer write(String title, String tags) {
        return write(title, "The text of " + title, tags);
    }

    Answer write(String title, String body, String tags, File... files) {
        return upload("/entries", Map.of("title", title, "body", body, "tags", tags), files);
    }

    /** Sends the editor's form as a page has it, with some fields changed. */
    Answer save(Answer editor, Map<String, String> typed, File... files) {
        Map<String, String> fields = new HashMap<>();
        editor.html()
                .select("#editor [name]:not([type=file], [type=checkbox], [name=token])")
                .eachAttr("name")
                .forEach(name -> fields.put(name, editor.value(name)));
        fields.putAll(typed);
        return upload(editor.attribute("#editor", "action"), fields, files);
    }

    /** Sends any form of a page with its hidden fields, and some that are typed. */
    Answer submit(Answer page, String selector, Map<String, String> typed, File... files) {
        Element form = page.html().expectFirst(selector);
        Map<String, String> fields = new HashMap<>();
        form.select("[type=hidden]:not([name=token])").forEach(field -> fields.put(field.attr("name"), field.val()));
        fields.putAll(typed);
        return form.hasAttr("enctype") ? upload(form.attr("action"), fields, files) : post(form.attr("action"), fields);
    }

    Answer comment(String entry, String text) {
        return post(entry + "/comments", Map.of("text", text));
    }

    Answer post(String path) {
        return post(path, Map.of());
    }

    Answer post(String path, Map<String, String> fields) {
        String body = fields.entrySet().stream()
                .map(field -> "&" + field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("", "token=" + token, ""));
        return post(path, "application/x-www-form-urlencoded", HttpRequest.BodyPublishers.ofString(body));
    }

    Answer upload(String path, Map<String, String> fields, File... files) {
        String boundary = UUID.randomUUID().toString();
        String part = "\r\n--" + boundary + "\r\nContent-Disposition: form-data; name=";
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.writeBytes((part + "\"token\"\r\n\r\n" + token).strip().getBytes(UTF_8));
        fields.forEach((name, value) -> body.writeBytes((part + '"' + name + "\"\r\n\r\n" + value).getBytes(UTF_8)));
        for (File file : files) {
            String head = "\"%s\"; filename=\"%s\"\r\nContent-Type: image/png\r\n\r\n".formatted(file.field, file.name);
            body.writeBytes((part + head).getBytes(UTF_8));
            body.writeBytes(file.bytes);
        }
        body.writeBytes(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
        return post(
                path,
                "multipart/form-data; boundary=" + boundary,
                HttpRequest.BodyPublishers.ofByteArray(body.toByteArray()));
    }

    Answer post(String path, String type, HttpRequest.BodyPublisher body) {
        return send(request(path).header("Content-Type", type).POST(body));
    }

    /** The texts on each page, from the given one to the last. */
    List<List<String>> pages(String path, String selector) {
        Answer page = get(path);
        List<List<String>> pages = new ArrayList<>(List.of(page.texts(selector)));
        page.html().select("a[rel=next]").forEach(next -> pages.addAll(pages(next.attr("href"), selector)));
        return pages;
    }

    HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(site.resolve(path)).timeout(Duration.ofMinutes(2));
        assertThat(site.resolve(path).getAuthority()).isEqualTo(site.getAuthority());
        for (int i = 0; i < headers.size(); i += 2) {
            request.header(headers.get(i), headers.get(i + 1));
        }
        return cookie.isEmpty() ? request : request.header("Cookie", cookie.split(";", 2)[0]);
    }

    Answer send(HttpRequest.Builder request) {
        HttpResponse<byte[]> response = CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        Answer answer =
                new Answer(response.statusCode(), response.uri().getPath(), response.headers(), response.body());
        if (!answer.header("Set-Cookie").isEmpty()) {
            cookie = answer.header("Set-Cookie");
            token = get("/account").html().select("[name=token]").val();
        }
        return answer.status == 303 ? get(answer.header("Location")) : answer;
    }
}
