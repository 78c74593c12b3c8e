package dev.kindred.blog.web;

import dev.kindred.blog.domain.Entry;
import dev.kindred.blog.domain.Publishing;
import dev.kindred.blog.domain.StaleEditException;
import dev.kindred.blog.domain.Upload;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HttpStatus;
import jakarta.persistence.EntityNotFoundException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writing, editing and deleting entries, and their revisions. */
record EditorPages(Publishing publishing) {
    private static final String CHOOSE_AGAIN = "Choose the image again.";

    void addTo(Router router) {
        router.getSignedIn("/entries/new", visit -> asAuthor(visit).render("editor", Map.of("form", new Form())));
        router.post("/entries", visit -> post(asAuthor(visit)));
        router.getSignedIn("/entries/{entry}/edit", this::open);
        router.post("/entries/{entry}/edit", this::edit);
        router.post("/entries/{entry}/delete", this::delete);
        router.getSignedIn(
                "/entries/{entry}/revisions",
                visit -> revisions(
                        visit,
                        Visit.parseNumber(visit.request.queryParam("show")).orElse(0L),
                        false));
        router.post("/entries/{entry}/revisions/{revision}/restore", this::restore);
    }

    private static Visit asAuthor(Visit visit) {
        if (!visit.mayWrite()) {
            throw new ForbiddenResponse("Only this blog's authors may write entries.");
        }
        return visit;
    }

    private void post(Visit visit) {
        Form form = submitted(visit);
        Upload cover = cover(visit, form);
        if (form.isValid()) {
            visit.changeOnce(em -> Show.link(publishing.post(em, visit.user(), form.draft(), cover)));
        } else {
            comeBack(visit.status(HttpStatus.BAD_REQUEST), form, Map.of());
        }
    }

    private void open(Visit visit) {
        Entry entry = own(visit);
        visit.render("editor", Map.of("form", Form.of(entry.draft()), "entry", entry, "version", entry.version()));
    }

    private void edit(Visit visit) {
        Form form = submitted(visit);
        try {
            save(visit, form);
        } catch (EntityNotFoundException e) {
            String notice =
                    "This entry was deleted while you were editing it. You can publish your text as a new entry.";
            comeBack(visit.status(HttpStatus.NOT_FOUND), form, Map.of("notice", notice));
        }
    }

    private void save(Visit visit, Form form) {
        Entry entry = own(visit);
        long version = version(visit);
        Upload cover = cover(visit, form);
        if (!form.isValid()) {
            comeBack(visit.status(HttpStatus.BAD_REQUEST), form, Map.of("entry", entry, "version", version));
            return;
        }
        try {
            boolean keepCover = visit.sent("remove_cover") == null;
            visit.changeOnce(em -> {
                publishing.edit(em, visit.user(), entry.number(), version, form.draft(), keepCover, cover);
                return Show.link(entry);
            });
        } catch (StaleEditException e) {
            Entry saved = own(visit);
            String notice = "This entry was changed while you were editing it, so your changes are not saved yet."
                    + " The saved version is below the form. Saving again replaces it.";
            comeBack(
                    visit.status(HttpStatus.CONFLICT),
                    form,
                    Map.of("entry", saved, "version", saved.version(), "notice", notice, "showSaved", true));
        }
    }

    private static long version(Visit visit) {
        return Visit.parseNumber(visit.sent("version"))
                .orElseThrow(
                        () -> new BadRequestResponse("The form does not say which version of the entry it changes."));
    }

    private static Form submitted(Visit visit) {
        Form form = Form.submitted(visit, Field.TITLE, Field.BODY, Field.TAGS);
        if (visit.sent(Uploads.LOST) != null) {
            form.refuse(Field.COVER, CHOOSE_AGAIN);
        }
        return form;
    }

    private static @Nullable Upload cover(Visit visit, Form form) {
        try {
            return Uploads.chosen(visit, Field.COVER.parameter())
                    .map(Uploads::cover)
                    .orElse(null);
        } catch (BadRequestResponse e) {
            form.refuse(Field.COVER, String.valueOf(e.getMessage()));
            return null;
        }
    }

    /** Shows the editor again with what was typed. No page can choose a file for its user. */
    private static void comeBack(Visit visit, Form form, Map<String, Object> parameters) {
        if (Uploads.chosen(visit, Field.COVER.parameter()).isPresent()) {
            form.refuse(Field.COVER, CHOOSE_AGAIN);
        }
        Map<String, Object> all = new HashMap<>(parameters);
        all.put("form", form);
        visit.render("editor", all);
    }

    private void delete(Visit visit) {
        visit.changeOnce(em -> {
            publishing.delete(em, visit.user(), visit.number("entry"));
            return "/";
        });
    }

    private void revisions(Visit visit, long shown, boolean stale) {
        Entry entry = own(visit);
        var revisions = publishing.revisions(visit.user(), entry.number());
        visit.render(
                "revisions",
                Map.of(
                        "entry",
                        entry,
                        "revisions",
                        revisions,
                        "shown",
                        shown,
                        "stale",
                        stale,
                        "past",
                        shown == 0 ? entry : publishing.revision(visit.user(), entry.number(), shown)));
    }

    private void restore(Visit visit) {
        long number = visit.number("entry");
        long revision = visit.number("revision");
        try {
            visit.changeOnce(em -> {
                publishing.restore(em, visit.user(), number, version(visit), revision);
                return Show.entryLink(number);
            });
        } catch (StaleEditException e) {
            revisions(visit.status(HttpStatus.CONFLICT), revision, true);
        }
    }

    private Entry own(Visit visit) {
        return publishing.forEditing(visit.user(), visit.number("entry"));
    }
}
