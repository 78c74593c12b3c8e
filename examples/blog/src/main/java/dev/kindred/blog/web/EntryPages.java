package dev.kindred.blog.web;

import dev.kindred.blog.domain.Comments;
import dev.kindred.blog.domain.Entries;
import dev.kindred.blog.domain.Entry;
import dev.kindred.blog.domain.EntryFiles;
import dev.kindred.datastore.DatastoreException;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import jakarta.persistence.EntityNotFoundException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** An entry with its comments. */
record EntryPages(Entries entries, Comments comments, EntryFiles files) {
    private static final System.Logger LOG = System.getLogger(EntryPages.class.getName());
    private static final Pattern COMMENT_ID = Pattern.compile("[0-9a-f.]{1,200}");

    void addTo(Router router) {
        router.get("/entries/{entry}", this::read);
        router.post("/entries/{entry}/comments", this::comment);
        router.post("/comments/{id}/delete", this::deleteComment);
    }

    private void read(Visit visit) {
        Entry entry = entries.get(visit.number("entry"));
        if (visit.request.method().equals(HandlerType.GET) && !visit.is(entry.author())) {
            try {
                entries.countView(entry);
            } catch (DatastoreException e) {
                // A full disk must not keep people from reading.
                LOG.log(System.Logger.Level.WARNING, "A view was not counted: " + e.getMessage());
            }
        }
        show(visit, entry, new Form());
    }

    private void show(Visit visit, Entry entry, Form form) {
        visit.render(
                "entry",
                Map.of(
                        "entry", entry,
                        "counts", entries.counts(List.of(entry)),
                        "attachments", files.attachments(entry),
                        "comments", visit.page(after -> comments.on(entry, after)),
                        "form", form));
    }

    /** Shows the entry again, with what is wrong in one of its forms. */
    void comeBack(Visit visit, Form form) {
        show(visit.status(HttpStatus.BAD_REQUEST), entries.get(visit.number("entry")), form);
    }

    private void comment(Visit visit) {
        long number = visit.number("entry");
        Form form = Form.submitted(visit, Field.TEXT);
        try {
            if (form.isValid()) {
                comments.inTurn(
                        visit.user(),
                        () -> visit.changeOnce(em -> {
                            comments.add(em, visit.user(), number, form.value(Field.TEXT));
                            return Show.entryLink(number) + "#comments";
                        }));
            } else {
                comeBack(visit, form);
            }
        } catch (EntityNotFoundException e) {
            ErrorPages.show(
                    visit,
                    404,
                    "This entry is gone, so your comment was not saved. You wrote: " + form.value(Field.TEXT));
        }
    }

    private void deleteComment(Visit visit) {
        String id = visit.request.pathParam("id");
        if (!COMMENT_ID.matcher(id).matches()) {
            throw new NotFoundResponse();
        }
        visit.changeOnce(em -> Show.entryLink(comments.delete(em, visit.user(), id)) + "#comments");
    }
}
