package dev.kindred.blog.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.Kindred;
import dev.kindred.blog.accounts.Accounts;
import dev.kindred.blog.accounts.Receipts;
import dev.kindred.blog.accounts.Secrets;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Page;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.SameSite;
import io.javalin.http.UnauthorizedResponse;
import jakarta.persistence.EntityManager;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request, with who made it. Every template gets it. */
public final class Visit {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);
    private static final Pattern NUMBER = Pattern.compile("0|[1-9][0-9]{0,17}");
    private static final String COOKIE = "blog_session";

    public final Site site;
    final Context request;
    final Submission submission = new Submission();
    private final Receipts receipts;
    private @Nullable String user;
    private @Nullable String session;

    Visit(Context request, Router router, @Nullable String user) {
        this.request = request;
        this.site = router.site();
        this.receipts = router.receipts();
        this.user = user;
        this.session = request.cookie(COOKIE);
    }

    /** Goes on in a session that this request has started. A file that came before the sign-in was not kept. */
    void continueAs(String name, String token) {
        user = name;
        session = token;
        setSessionToken(token);
        submission.dropFile();
    }

    static Optional<String> sessionToken(Context request) {
        return Optional.ofNullable(request.cookie(COOKIE));
    }

    /** A null token ends the session. */
    void setSessionToken(@Nullable String token) {
        int seconds = token == null ? 0 : (int) Accounts.SESSION_LENGTH.toSeconds();
        boolean secure = origin().startsWith("https:");
        request.cookie(new Cookie(COOKIE, Objects.toString(token, ""), "/", seconds, secure, true, null, SameSite.LAX));
    }

    public boolean isSignedIn() {
        return user != null;
    }

    public boolean is(String name) {
        return name.equals(user);
    }

    public String user() {
        if (user == null) {
            throw new UnauthorizedResponse("You are not signed in, so nothing was saved. Sign in, and then try again.");
        }
        return user;
    }

    public boolean mayWrite() {
        return user != null && (site.authors().isEmpty() || site.authors().contains(user));
    }

    /** What a session's forms carry. Another site cannot know it, since it cannot read the cookie. */
    public String formToken() {
        return Secrets.digest("form " + Objects.requireNonNull(session));
    }

    boolean sentOwnToken() {
        return MessageDigest.isEqual(
                Objects.toString(sent("token"), "").getBytes(UTF_8), formToken().getBytes(UTF_8));
    }

    /** Tells a form that is sent twice from two forms that say the same. */
    public String newFormId() {
        return Secrets.newToken();
    }

    /** A field of the posted form. */
    public @Nullable String sent(String name) {
        return submission.fields.get(name);
    }

    /** The posted fields, without those that say who sent them. */
    Map<String, String> content() {
        Map<String, String> content = new TreeMap<>(submission.fields);
        content.keySet().removeAll(Set.of("token", Field.NAME.parameter(), Field.PASSWORD.parameter()));
        return content;
    }

    /** Commits a change and goes to the path that it gives; or only goes there, if this very form has made it already. */
    void changeOnce(Function<EntityManager, String> change) {
        if (sent("form_id") == null) {
            redirect(Kindred.transact(receipts.factory(), change));
            return;
        }
        String file =
                submission.file().map(chosen -> chosen.name() + chosen.size()).orElse("");
        redirect(receipts.once(List.of(user(), request.path(), content(), file).toString(), change));
    }

    /** Leads to the sign-in page, and from there back to this one. */
    public String signInLink() {
        String here = request.path() + (request.queryString() == null ? "" : "?" + request.queryString());
        boolean returns = !request.method().equals(HandlerType.POST)
                && !here.startsWith("/sign-")
                && AccountPages.isOwnPath(here);
        return "/sign-in?next=" + Show.encoded(returns ? here : AccountPages.next(this));
    }

    public boolean isPastFirstPage() {
        return request.queryParam("after") != null;
    }

    /** The scheme, host and port by which the visitor knows the blog. */
    String origin() {
        return site.publicUrl() == null
                ? "http://" + request.host()
                : site.publicUrl().toString();
    }

    /** A proxy adds its client's address to the end of the header. What stands before that, the client may have made up. */
    String clientAddress() {
        String forwarded = String.join(",", Collections.list(request.req().getHeaders("X-Forwarded-For")));
        String last = forwarded.substring(forwarded.lastIndexOf(',') + 1).strip();
        return site.publicUrl() != null && last.matches("[0-9a-fA-F.:]{2,45}") ? last : request.ip();
    }

    static Optional<Long> parseNumber(@Nullable String text) {
        return Optional.ofNullable(text).filter(NUMBER.asMatchPredicate()).map(Long::valueOf);
    }

    /** A part of the path that counts from 1. */
    long number(String name) {
        return parseNumber(request.pathParam(name)).filter(number -> number > 0).orElseThrow(NotFoundResponse::new);
    }

    /** Runs a query from the cursor in the address. */
    <T> Page<T> page(Function<@Nullable Cursor, Page<T>> query) {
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

    Visit status(HttpStatus status) {
        request.status(status);
        return this;
    }

    void redirect(String path) {
        request.redirect(path, HttpStatus.SEE_OTHER);
    }

    /** The templates escape every value that they print. */
    void render(String template, Map<String, Object> parameters) {
        Map<String, Object> all = new HashMap<>(parameters);
        all.put("visit", this);
        StringOutput html = new StringOutput();
        TEMPLATES.render(template + ".jte", all, html);
        request.header("Cache-Control", "private, no-cache");
        request.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
    }
}
