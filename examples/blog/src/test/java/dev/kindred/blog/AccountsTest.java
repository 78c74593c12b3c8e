package dev.kindred.blog;

import static dev.kindred.blog.Visitor.PASSWORD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.blog.Visitor.Answer;
import dev.kindred.blog.Visitor.File;
import dev.kindred.blog.accounts.Account;
import dev.kindred.blog.web.Site;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may do what. */
class AccountsTest {
    @RegisterExtension
    final RunningBlog blog = new RunningBlog();

    @Test
    void signsUpInAndOutAndStoresNoSecret() {
        assertThat(blog.datastore.count(Query.kind("Account"))).isZero();
        Visitor ada = blog.user("ada");
        assertThat(ada.cookie).contains("HttpOnly", "SameSite=Lax");
        Visitor other = blog.stranger();
        for (Map<String, String> refused : List.of(
                Map.of("name", " ADA", "password", "another password"),
                Map.of("name", "a b", "password", PASSWORD),
                Map.of("name", "bob", "password", "short"))) {
            assertThat(other.post("/sign-up", refused).texts(".problem")).hasSize(1);
        }
        assertThat(other.signIn("ada", "another password").text())
                .contains("is wrong")
                .doesNotContain("another password");
        assertThat(other.signIn("nobody", PASSWORD).status()).isEqualTo(400);
        Map<String, String> right = Map.of("name", "Ada", "password", PASSWORD);
        assertThat(other.post("/sign-in?next=/entries/new", right).path()).isEqualTo("/entries/new");
        assertThat(other.get("/sign-in?next=//account").attribute("main form", "action"))
                .isEqualTo("/sign-in?next=%2F");

        blog.user("bob");
        assertThat(blog.datastore.list(Query.kind("Account")))
                .extracting(account -> account.getString("passwordHash"))
                .doesNotHaveDuplicates()
                .allMatch(hash -> hash.startsWith("$argon2id$v=19$m=19456,t=2,p=1$"));
        assertThat(blog.datastore.list(Query.anyKind()).toString())
                .contains("SignIn")
                .doesNotContain(PASSWORD, ada.cookie.split("[=;]", 3)[1]);

        Visitor copy = ada.with();
        ada.post("/sign-out");
        assertThat(copy.get("/account").path()).isEqualTo("/sign-in");
        assertThat(other.get("/account").path()).isEqualTo("/account");
    }

    @Test
    void aSessionEndsWithItsPasswordItsTimeOrItsAccount() {
        Visitor ada = blog.user("ada");
        Visitor phone = blog.stranger();
        phone.signIn("ada", PASSWORD);
        assertThat(ada.post("/account", Map.of("password", "wrong", "new_password", "café au lait"))
                        .status())
                .isEqualTo(400);
        assertThat(ada.post("/account", Map.of("password", PASSWORD, "new_password", "café au lait"))
                        .texts(".user"))
                .hasSize(1);
        assertThat(phone.get("/").texts(".user")).isEmpty();
        assertThat(phone.signIn("ada", PASSWORD).status()).isEqualTo(400);

        expire("SignIn");
        assertThat(ada.get("/").texts(".user")).isEmpty();
        assertThat(phone.signIn("ada", "cafe\u0301 au lait").texts(".user")).hasSize(1);
        blog.factory.runInTransaction(em -> em.remove(em.find(Account.class, "ada")));
        assertThat(phone.get("/").texts(".user")).isEmpty();
    }

    private void expire(String kind) {
        blog.datastore
                .list(Query.kind(kind))
                .forEach(stored -> blog.datastore.put(stored.with("until", Instant.EPOCH)));
    }

    @Test
    void boundsGuessesThatComeAtOnceWithoutLockingTheOwnerOut() {
        blog.user("ada");
        URI proxied = blog.serve(new Site("Blog", URI.create("https://blog.example"), true, Set.of()));
        List<Integer> statuses = Collections.synchronizedList(new ArrayList<>());
        Threads.run(
                14, () -> statuses.add(blog.stranger().signIn("ada", "a guess").status()));
        assertThat(statuses)
                .containsOnly(400, 429)
                .filteredOn(status -> status == 400)
                .hasSize(10);

        // Only a proxy is believed, and only in the last address.
        assertThat(blog.stranger()
                        .with("X-Forwarded-For", "192.0.2.1")
                        .signIn("ada", PASSWORD)
                        .status())
                .isEqualTo(429);
        assertThat(blog.stranger()
                        .at(proxied, "X-Forwarded-For", "192.0.2.1, 127.0.0.1")
                        .signIn("ada", PASSWORD)
                        .status())
                .isEqualTo(429);
        Visitor owner = blog.stranger().at(proxied, "X-Forwarded-For", "192.0.2.1", "Origin", "https://blog.example");
        assertThat(owner.signIn("ada", PASSWORD).status()).isEqualTo(200);
        assertThat(owner.cookie).contains("Secure");
        assertThat(owner.get("/feed.xml").text()).contains("https://blog.example/feed.xml");

        expire("Attempts");
        assertThat(blog.stranger().signIn("ada", PASSWORD).status()).isEqualTo(200);

        for (int i = 1; i < 100; i++) {
            assertThat(blog.stranger().signIn("name" + i, "a guess").status()).isEqualTo(400);
        }
        assertThat(blog.stranger().signIn("another", "a guess").status()).isEqualTo(429);
        assertThat(blog.stranger()
                        .post("/sign-up", Map.of("name", "new", "password", PASSWORD))
                        .status())
                .isEqualTo(429);
    }

    @Test
    void onlyTheAuthorsOwnFormChangesAnEntry() {
        Visitor ada = blog.user("ada");
        Visitor bob = blog.user("bob");
        ada.write("Mine", "");
        File file = new File("file", "a.txt", new byte[1]);
        String attachment = ada.upload("/entries/1/attachments", Map.of(), file).attribute(".rows a", "href");
        Visitor withOtherToken = ada.with();
        withOtherToken.token = bob.token;
        String before = ada.get("/entries/1").html().text();

        Map<String, String> edit = Map.of("title", "Theirs", "body", "Theirs", "version", "0");
        for (String path : List.of(
                "/entries/1/edit",
                "/entries/1/delete",
                "/entries/1/revisions/1/restore",
                "/entries/1/attachments",
                attachment + "/delete")) {
            assertThat(blog.stranger().post(path, edit).status()).as(path).isEqualTo(401);
            assertThat(List.of(
                            bob,
                            withOtherToken,
                            ada.with("Origin", "http://other.example"),
                            ada.with("Sec-Fetch-Site", "same-site")))
                    .as(path)
                    .allMatch(visitor -> visitor.upload(path, edit, file).status() == 403);
        }
        assertThat(bob.get("/entries/1/edit").status()).isEqualTo(403);
        assertThat(bob.get("/entries/1/revisions?show=1").status()).isEqualTo(403);
        assertThat(withOtherToken.comment("/entries/1", "Hello").status()).isEqualTo(403);
        assertThat(blog.stranger()
                        .with("Sec-Fetch-Site", "cross-site")
                        .signIn("ada", PASSWORD)
                        .status())
                .isEqualTo(403);
        assertThat(ada.get("/entries/1").html().text()).isEqualTo(before);
    }

    @Test
    void theOperatorMayNameTheAuthorsAndCloseSignUp() {
        URI closed = blog.serve(new Site("Blog", null, false, Set.of("ada")));
        Visitor bob = blog.user("bob").at(closed);
        Answer entry = blog.user("ada").at(closed).write("Mine", "");
        assertThat(bob.write("Theirs", "").status()).isEqualTo(403);
        assertThat(bob.comment(entry.path(), "Hello").texts(".comment .text")).containsExactly("Hello");
        assertThat(new Visitor(closed)
                        .post("/sign-up", Map.of("name", "eve", "password", PASSWORD))
                        .status())
                .isEqualTo(403);
    }

    @Test
    void onLoopbackItAnswersOnlyToItsOwnNames() throws IOException {
        URI proxied = blog.serve(new Site("Blog", URI.create("https://blog.example"), true, Set.of()));
        assertThat(statusLine(blog.uri, "localhost")).contains("200");
        assertThat(statusLine(blog.uri, "blog.example")).contains("403");
        assertThat(statusLine(proxied, "blog.example")).contains("200");
        assertThat(statusLine(proxied, "other.example")).contains("403");
    }

    private static String statusLine(URI server, String host) throws IOException {
        try (var socket = new java.net.Socket(server.getHost(), server.getPort())) {
            socket.getOutputStream().write(("GET / HTTP/1.1\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}
