package dev.kindred.blog.web;

import dev.kindred.blog.accounts.Accounts;
import dev.kindred.blog.accounts.Receipts;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnsupportedMediaTypeResponse;
import java.util.Map;
import java.util.function.Consumer;

/** Adds routes, each behind the checks for its sort of request. */
record Router(RoutesConfig routes, Site site, Accounts accounts, Receipts receipts) {
    Visit visit(Context request) {
        return new Visit(
                request,
                this,
                Visit.sessionToken(request).flatMap(accounts::signedIn).orElse(null));
    }

    /** Left to itself, Javalin answers HEAD with 200 even for an entry that does not exist. */
    void get(String path, Consumer<Visit> page) {
        Handler handler = request -> page.accept(visit(request));
        routes.get(path, handler).head(path, handler);
    }

    void getSignedIn(String path, Consumer<Visit> page) {
        get(path, visit -> {
            if (visit.isSignedIn()) {
                page.accept(visit);
            } else {
                visit.redirect(visit.signInLink());
            }
        });
    }

    /** For a form that needs a session, and must carry that session's token. */
    void post(String path, Consumer<Visit> action) {
        receive(path, true, visit -> {
            if (visit.isSignedIn()
                    ? visit.sentOwnToken()
                    : visit.sent(Field.PASSWORD.parameter()) != null && signIn(visit)) {
                action.accept(visit);
            } else {
                askAgain(visit);
            }
        });
    }

    private boolean signIn(Visit visit) {
        Form form = Form.submitted(visit, Field.NAME, Field.PASSWORD);
        if (form.isValid()) {
            String name = form.value(Field.NAME);
            accounts.signIn(name, form.value(Field.PASSWORD), visit.clientAddress())
                    .ifPresent(token -> visit.continueAs(name, token));
        }
        return visit.isSignedIn();
    }

    /** Keeps what a form of an ended session holds in a new one, which signs its sender in and goes to the same place. */
    private static void askAgain(Visit visit) {
        Form form = new Form();
        if (visit.sent(Field.PASSWORD.parameter()) != null) {
            form = Form.submitted(visit, Field.NAME);
            form.refuse(Field.PASSWORD, AccountPages.WRONG_PASSWORD);
        }
        Map<String, String> carried = visit.content();
        if (visit.submission.file().isPresent()) {
            carried.put(Uploads.LOST, "true");
        }
        visit.status(visit.isSignedIn() ? HttpStatus.FORBIDDEN : HttpStatus.UNAUTHORIZED)
                .render("resume", Map.of("form", form, "action", visit.request.path(), "carried", carried));
    }

    /** For the forms that start or end a session. {@link BrowserGuard} keeps other sites from sending them. */
    void postAnonymously(String path, Consumer<Visit> action) {
        receive(path, false, action);
    }

    private void receive(String path, boolean withFiles, Consumer<Visit> action) {
        routes.post(path, request -> {
            checkEncoding(request, withFiles);
            Visit visit = visit(request);
            try (Submission submission = visit.submission) {
                submission.read(request, visit.isSignedIn());
                action.accept(visit);
            }
        });
    }

    private static void checkEncoding(Context request, boolean withFiles) {
        String charset = request.characterEncoding();
        if ((request.isMultipart() && !withFiles) || (charset != null && !charset.equalsIgnoreCase("utf-8"))) {
            throw new UnsupportedMediaTypeResponse("Send this form as application/x-www-form-urlencoded, in UTF-8.");
        }
    }
}
