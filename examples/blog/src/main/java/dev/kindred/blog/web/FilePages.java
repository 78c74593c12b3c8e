package dev.kindred.blog.web;

import dev.kindred.blog.domain.EntryFiles;
import dev.kindred.blog.domain.Upload;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;

/** Takes attachments, and serves them and covers so that none can act as a page of the blog. */
record FilePages(EntryFiles files, EntryPages entryPages) {
    private static final int LONGEST_NAME = 200;

    void addTo(Router router) {
        router.get("/entries/{entry}/cover", visit -> send(visit.request, files.cover(visit.number("entry"))));
        router.get("/entries/{entry}/attachments/{id}", this::download);
        router.post("/entries/{entry}/attachments", this::attach);
        router.post("/entries/{entry}/attachments/{id}/delete", this::detach);
    }

    private void attach(Visit visit) {
        try {
            store(visit);
        } catch (BadRequestResponse e) {
            Form form = new Form();
            form.refuse(Field.FILE, String.valueOf(e.getMessage()));
            entryPages.comeBack(visit, form);
        }
    }

    private void store(Visit visit) {
        Submission.File file =
                Uploads.chosen(visit, "file").orElseThrow(() -> new BadRequestResponse("Choose a file."));
        String name = Form.line(file.name().replaceAll("^.*[/\\\\]|\\p{Cf}", ""));
        if (name.isEmpty() || name.length() > LONGEST_NAME) {
            throw new BadRequestResponse("Give the file a name of up to " + LONGEST_NAME + " characters.");
        }
        Upload upload = Uploads.attachment(file);
        visit.changeOnce(em -> {
            files.attach(em, visit.user(), visit.number("entry"), name, upload);
            return Show.entryLink(visit.number("entry")) + "#attachments";
        });
    }

    private void detach(Visit visit) {
        files.detach(visit.user(), visit.number("entry"), visit.number("id"));
        visit.redirect(Show.entryLink(visit.number("entry")) + "#attachments");
    }

    /** A browser saves the file rather than opening it. An image still shows where an entry's text embeds it. */
    private void download(Visit visit) {
        EntryFiles.Download file = files.attachment(visit.number("entry"), visit.number("id"));
        visit.request.header("Content-Disposition", "attachment; filename*=UTF-8''" + Show.encoded(file.name()));
        send(visit.request, file);
    }

    private void send(Context request, EntryFiles.Download file) {
        request.header("Content-Security-Policy", "sandbox; default-src 'none'");
        request.header("Cache-Control", "no-cache");
        request.header("ETag", '"' + file.content().id() + '"');
        request.disableCompression();
        request.contentType(file.content().type()).result(files.open(file));
    }
}
