package dev.kindred.blog.web;

import static dev.kindred.blog.web.Templates.render;

import dev.kindred.blog.domain.Comment;
import dev.kindred.blog.domain.Entries;
import dev.kindred.blog.domain.Entry;
import dev.kindred.blog.domain.StaleEditException;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Page;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.UnsupportedMediaTypeResponse;
import jakarta.persistence.EntityNotFoundException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each address shows or does. */
final class Routes {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    private final Entries entries;

    Routes(Entries entries) {
        this.entries = entries;
    }

    void addTo(RoutesConfig routes) {
        routes.before(Routes::checkEncoding);
        get(routes, "/", this::list);
        get(routes, "/entries/new", request -> showNew(request, Form.empty()));
        routes.post("/entries", this::post);
        get(routes, "/entries/{id}", request -> show(request, Form.empty()));
        get(routes, "/entries/{id}/edit", this::showEditor);
        routes.post("/entries/{id}/edit", this::edit);
        routes.post("/entries/{id}/delete", this::delete);
        routes.post("/entries/{id}/comments", this::comment);
    }

    /** Left to itself, Javalin answers HEAD with 200 even for an entry that does not exist. */
    private static void get(RoutesConfig routes, String path, Handler handler) {
        routes.get(path, handler).head(path, handler);
    }

    /** The limit on a request's size does not cover multipart forms, and the blog has none. */
    private static void checkEncoding(Context request) {
        String charset = request.characterEncoding();
        if (request.isMultipart() || (charset != null && !charset.equalsIgnoreCase("utf-8"))) {
            throw new UnsupportedMediaTypeResponse("Send forms as application/x-www-form-urlencoded, in UTF-8.");
        }
    }

    private void list(Context request) {
        String tag = request.queryParam("tag");
        String author = request.queryParam("author");
        if (tag != null) {
            list(request, "Tagged " + tag, Show.tagLink(tag) + "&", after -> entries.tagged(Form.tag(tag), after));
        } else if (author != null) {
            list(
                    request,
                    "Written by " + author,
                    Show.authorLink(author) + "&",
                    after -> entries.writtenBy(author, after));
        } else {
            list(request, "Latest entries", "/?", entries::newest);
        }
    }

    private static void list(
            Context request, String heading, String link, Function<@Nullable Cursor, Page<Entry>> query) {
        render(request, "list", Map.of("heading", heading, "link", link, "page", page(request, query)));
    }

    private void show(Context request, Form form) {
        Entry entry = entries.get(id(request));
        Page<Comment> comments = page(request, after -> entries.comments(entry, after));
        render(request, "entry", Map.of("entry", entry, "comments", comments, "form", form));
    }

    private static void showNew(Context request, Form form) {
        render(request, "editor", Map.of("form", form));
    }

    private void showEditor(Context request) {
        Entry entry = entries.get(id(request));
        showEditor(request, Form.of(entry), entry.version());
    }

    private static void showEditor(Context request, Form form, long version) {
        render(request, "editor", Map.of("form", form, "id", id(request), "version", version));
    }

    private void post(Context request) {
        Form form = Form.submitted(request, Form.ENTRY);
        if (form.isValid()) {
            request.redirect("/entries/" + entries.post(form.draft()).id(), HttpStatus.SEE_OTHER);
        } else {
            showNew(request.status(HttpStatus.BAD_REQUEST), form);
        }
    }

    private void edit(Context request) {
        Form form = Form.submitted(request, Form.ENTRY);
        long version = number(request.formParam("version"))
                .orElseThrow(
                        () -> new BadRequestResponse("The form does not say which version of the entry it changes."));
        if (!form.isValid()) {
            showEditor(request.status(HttpStatus.BAD_REQUEST), form, version);
            return;
        }
        try {
            save(request, form, version);
        } catch (EntityNotFoundException e) {
            String notice =
                    "This entry was deleted while you were editing it. You can publish your text as a new entry.";
            render(request.status(HttpStatus.NOT_FOUND), "editor", Map.of("form", form, "notice", notice));
        }
    }

    private void save(Context request, Form form, long version) {
        long id = id(request);
        try {
            entries.edit(id, version, form.draft());
            request.redirect("/entries/" + id, HttpStatus.SEE_OTHER);
        } catch (StaleEditException e) {
            Entry saved = entries.get(id);
            String notice = "Someone changed this entry while you were editing it, so your text is not saved yet."
                    + " Their version is below the form. Saving again replaces it.";
            render(
                    request.status(HttpStatus.CONFLICT),
                    "editor",
                    Map.of("form", form, "id", id, "version", saved.version(), "notice", notice, "saved", saved));
        }
    }

    private void delete(Context request) {
        entries.delete(id(request));
        request.redirect("/", HttpStatus.SEE_OTHER);
    }

    private void comment(Context request) {
        Form form = Form.submitted(request, Form.COMMENT);
        try {
            if (form.isValid()) {
                entries.comment(id(request), form.author(), form.value(Field.TEXT));
                request.redirect("/entries/" + id(request) + "#comments", HttpStatus.SEE_OTHER);
            } else {
                show(request.status(HttpStatus.BAD_REQUEST), form);
            }
        } catch (EntityNotFoundException e) {
            ErrorPages.show(
                    request,
                    404,
                    "This entry is gone, so your comment was not saved. You wrote: " + form.value(Field.TEXT));
        }
    }

    private static <T> Page<T> page(Context request, Function<@Nullable Cursor, Page<T>> query) {
        String after = request.queryParam("after");
        if (after == null) {
            return query.apply(null);
        }
        try {
            return query.apply(Cursor.parse(after));
        } catch (IllegalArgumentException e) {
            throw new BadRequestResponse("This link to a further page is damaged. Start again from the first page.");
        }
    }

    private static long id(Context request) {
        return number(request.pathParam("id")).orElseThrow(NotFoundResponse::new);
    }

    private static Optional<Long> number(@Nullable String text) {
        return Optional.ofNullable(text).filter(NUMBER.asMatchPredicate()).map(Long::valueOf);
    }
}
