package dev.kindred.blog.web;

import dev.kindred.blog.accounts.Accounts;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HttpStatus;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Signing up, in and out, and changing a password. */
record AccountPages(Accounts accounts) {
    /** Where a visitor may be sent afterwards: a path of this site, and nothing that a browser could take for another. */
    private static final Pattern OWN_PATH =
            Pattern.compile("(/|(/[a-z0-9]{1,20}){1,5})(\\?[\\w%=&.+*-]{1,2000})?(#comments)?");

    static final String WRONG_PASSWORD = "The name or the password is wrong.";

    void addTo(Router router) {
        router.get("/sign-up", visit -> show(ifOpen(visit), "signUp", new Form()));
        router.postAnonymously("/sign-up", visit -> signUp(ifOpen(visit)));
        router.get("/sign-in", visit -> show(visit, "signIn", new Form()));
        router.postAnonymously("/sign-in", this::signIn);
        router.getSignedIn("/account", visit -> show(visit, "account", new Form()));
        router.postAnonymously("/account", this::changePassword);
        router.postAnonymously("/sign-out", this::signOut);
    }

    private static Visit ifOpen(Visit visit) {
        if (!visit.site.signUpOpen()) {
            throw new ForbiddenResponse("This blog takes no new accounts.");
        }
        return visit;
    }

    private void signUp(Visit visit) {
        Form form = Form.submitted(visit, Field.NAME, Field.PASSWORD).requiringLong(Field.PASSWORD);
        String name = form.value(Field.NAME);
        String password = form.value(Field.PASSWORD);
        attempt(
                visit,
                "signUp",
                form,
                Field.NAME,
                "This name is taken.",
                // After a double click the name is taken, by this very visitor.
                () -> accounts.signUp(name, password, visit.clientAddress())
                        .or(() -> accounts.signIn(name, password, visit.clientAddress())));
    }

    private void signIn(Visit visit) {
        Form form = Form.submitted(visit, Field.NAME, Field.PASSWORD);
        attempt(
                visit,
                "signIn",
                form,
                Field.PASSWORD,
                WRONG_PASSWORD,
                () -> accounts.signIn(form.value(Field.NAME), form.value(Field.PASSWORD), visit.clientAddress()));
    }

    /** The second request of a double click finds its session ended, and the new password in force. */
    private void changePassword(Visit visit) {
        Form form = Form.submitted(visit, Field.PASSWORD, Field.NEW_PASSWORD).requiringLong(Field.NEW_PASSWORD);
        String password = form.value(Field.NEW_PASSWORD);
        String address = visit.clientAddress();
        if (visit.isSignedIn()) {
            attempt(
                    visit,
                    "account",
                    form,
                    Field.PASSWORD,
                    "This is not your password.",
                    () -> accounts.changePassword(visit.user(), form.value(Field.PASSWORD), password, address)
                            .or(() -> accounts.signIn(visit.user(), password, address)));
        } else {
            Form who = Form.submitted(visit, Field.NAME);
            attempt(
                    visit,
                    "signIn",
                    who,
                    Field.PASSWORD,
                    "Your sign-in has ended, so your password was not changed.",
                    () -> accounts.signIn(who.value(Field.NAME), password, address));
        }
    }

    /** Starts the session whose token the attempt gives, or shows the form again with the refusal at a field. */
    private void attempt(
            Visit visit, String template, Form form, Field field, String refusal, Supplier<Optional<String>> attempt) {
        if (form.isValid()) {
            Optional<String> token = attempt.get();
            if (token.isPresent()) {
                Visit.sessionToken(visit.request).ifPresent(accounts::signOut);
                visit.setSessionToken(token.get());
                visit.redirect(next(visit));
                return;
            }
            form.refuse(field, refusal);
        }
        show(visit.status(HttpStatus.BAD_REQUEST), template, form);
    }

    private void signOut(Visit visit) {
        if (visit.isSignedIn() && !visit.sentOwnToken()) {
            throw new ForbiddenResponse("This form is from an earlier sign-in. Load its page again.");
        }
        Visit.sessionToken(visit.request).ifPresent(accounts::signOut);
        visit.setSessionToken(null);
        visit.redirect("/");
    }

    private static void show(Visit visit, String template, Form form) {
        visit.render(template, Map.of("form", form, "query", "?next=" + Show.encoded(next(visit))));
    }

    static boolean isOwnPath(String path) {
        return OWN_PATH.matcher(path).matches();
    }

    static String next(Visit visit) {
        return Optional.ofNullable(visit.request.queryParam("next"))
                .filter(AccountPages::isOwnPath)
                .orElse("/");
    }
}
