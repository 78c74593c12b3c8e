package dev.kindred.blog;

import static dev.kindred.blog.Visitor.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.blog.Visitor.Answer;
import dev.kindred.blog.Visitor.File;
import dev.kindred.blog.accounts.Receipts;
import dev.kindred.blog.domain.Draft;
import dev.kindred.blog.domain.Publishing;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Threads;
import jakarta.persistence.EntityManager;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Forms that come twice, too late, or from a session that has ended. */
class FormsTest {
    private static final File COVER = new File("cover", "c.png", Pictures.hills(40, 30, 0, "png"));

    @RegisterExtension
    final RunningBlog blog = new RunningBlog();

    /** Sends each form of the blog twice at once and then again, through the servers in turn. */
    static void clickTwice(List<URI> servers) {
        Visitor[] last = {new Visitor(servers.get(0))};
        Clicks clicks = (page, form, typed, files) -> {
            Visitor sender = last[0];
            Answer shown = sender.get(page);
            AtomicInteger turn = new AtomicInteger();
            Supplier<Answer> click = () -> {
                Visitor tab = sender.at(servers.get(turn.getAndIncrement() % servers.size()));
                Answer answer = tab.submit(shown, form, typed, files);
                assertThat(answer.status()).as(page + " " + form).isEqualTo(200);
                last[0] = tab;
                return answer;
            };
            Threads.run(2, () -> assertThat(click.get().texts(".problem")).isEmpty());
            return click.get();
        };
        assertThat(clicks.on("/sign-up", "main form", Map.of("name", "twice", "password", PASSWORD))
                        .texts(".user"))
                .containsExactly("twice");
        String entry = clicks.on("/entries/new", "#editor", Map.of("title", "One", "body", "Text"), COVER)
                .path();
        assertThat(last[0].get("/?author=twice").texts("h2")).containsExactly("One");
        clicks.on(entry, "#comments form", Map.of("text", "Again"));
        assertThat(clicks.on(entry, "#comments form", Map.of("text", "Again")).texts(".count, .comment .text"))
                .containsExactly("2 comments", "Again", "Again");
        assertThat(clicks.on(entry, ".comment form", Map.of()).texts(".count")).containsExactly("1 comment");
        assertThat(clicks.on(entry, "form.inline", Map.of(), new File("file", "a", new byte[3]))
                        .texts(".rows a"))
                .containsExactly("a");
        assertThat(clicks.on(entry, ".rows form", Map.of()).texts(".rows a")).isEmpty();
        assertThat(clicks.on(entry + "/edit", "#editor", Map.of("title", "Two", "body", "Text"))
                        .texts("h1"))
                .containsExactly("Two");
        assertThat(clicks.on(entry + "/revisions?show=1", "#revision form", Map.of())
                        .texts("h1"))
                .containsExactly("One");
        assertThat(last[0].get(entry + "/revisions").texts(".revisions a")).hasSize(3);
        clicks.on(entry, "article .actions form", Map.of());
        assertThat(last[0].get(entry).status()).isEqualTo(404);
        assertThat(clicks.on("/account", "form.card", Map.of("password", PASSWORD, "new_password", "another password"))
                        .texts(".user"))
                .containsExactly("twice");
        assertThat(clicks.on("/account", "form.actions", Map.of()).texts(".user"))
                .isEmpty();
    }

    private interface Clicks {
        Answer on(String page, String form, Map<String, String> typed, File... files);
    }

    @Test
    void aDoubleClickActsOnceAndReportsNoFailure() {
        clickTwice(List.of(blog.uri));
    }

    @Test
    void aClickThatTheOtherOvertakesAfterItsLookForAReceiptIsNotStale() {
        blog.user("ada").write("One", "");
        Receipts receipts = new Receipts(blog.factory);
        Publishing publishing = new Publishing(blog.factory);
        long version = publishing.forEditing("ada", 1).version();
        Function<EntityManager, String> edit = em -> {
            publishing.edit(em, "ada", 1, version, new Draft("Two", "Text", List.of()), true, null);
            return "/entries/1";
        };

        String location = receipts.once("form", em -> {
            Threads.run(1, () -> receipts.once("form", edit));
            return edit.apply(em);
        });

        assertThat(location).isEqualTo("/entries/1");
        assertThat(publishing.forEditing("ada", 1).version()).isEqualTo(version + 1);
    }

    @Test
    void aNewCoverMakesOlderFormsStale() {
        Visitor ada = blog.user("ada");
        ada.write("Entry", "Some *text*", "a, b", COVER);
        Answer older = ada.get("/entries/1/edit");
        ada.save(ada.get("/entries/1/edit"), Map.of(), COVER);

        assertThat(ada.save(older, Map.of(), COVER).status()).isEqualTo(409);
        Answer stale = ada.save(older, Map.of("remove_cover", "on", "body", "Mine"));

        assertThat(stale.status()).isEqualTo(409);
        assertThat(stale.html().select("[name=remove_cover][checked], #saved .cover"))
                .hasSize(2);
        assertThat(stale.html().select("#saved [readonly]"))
                .extracting(Element::val)
                .containsExactly("Entry", "Some *text*", "a, b");
        assertThat(ada.get("/entries/1/cover").status()).isEqualTo(200);
    }

    @Test
    void anOldHistoryPageRestoresNothingUnasked() {
        Visitor ada = blog.user("ada");
        ada.write("First", "");
        ada.save(ada.get("/entries/1/edit"), Map.of("title", "Second"));
        Answer history = ada.get("/entries/1/revisions?show=1");
        ada.save(ada.get("/entries/1/edit"), Map.of("title", "Third"));

        Answer stale = ada.submit(history, "#revision form", Map.of());

        assertThat(stale.status()).isEqualTo(409);
        assertThat(ada.get("/entries/1").texts("h1")).containsExactly("Third");
        assertThat(ada.submit(stale, "#revision form", Map.of()).texts("h1")).containsExactly("First");
    }

    @Test
    void textOutlivesItsSession() {
        Visitor ada = blog.user("ada");
        String earlier = ada.token;
        ada.with().post("/sign-out");

        Answer ended = ada.write("Kept", "One\n\n\"two\" <b>", "tea", COVER);
        Answer wrong = ada.submit(ended, "#resume", Map.of("name", "ada", "password", "a guess"));
        assertThat(List.of(ended.status(), wrong.status())).containsOnly(401);
        assertThat(wrong.text()).doesNotContain("a guess");
        assertThat(blog.datastore.count(Query.kind("Entry"))).isZero();
        Answer editor = ada.submit(wrong, "#resume", Map.of("name", "ada", "password", PASSWORD));
        assertThat(editor.texts(".problem")).containsExactly("Choose the image again.");
        assertThat(ada.save(editor, Map.of(), COVER).texts("h1, .text p, .tags"))
                .containsExactly("Kept", "One", "\"two\" <b>", "tea");

        Visitor oldTab = ada.with();
        oldTab.token = earlier;
        Answer asked = oldTab.comment("/entries/1", "Hello");
        assertThat(asked.status()).isEqualTo(403);
        assertThat(asked.value("token")).isEqualTo(ada.token);
        assertThat(ada.submit(asked, "#resume", Map.of()).texts(".comment .text"))
                .containsExactly("Hello");
    }

    @Test
    void signingInReturnsToThePage() {
        blog.user("ada").write("Entry", "tea");
        for (String page : List.of("/entries/1", "/?tag=tea", "/search?q=entry")) {
            Visitor reader = blog.stranger();
            Answer before = reader.get(page);
            Answer signIn = reader.get(before.attribute("header nav a", "href"));
            Answer after = reader.submit(signIn, "main form", Map.of("name", "ada", "password", PASSWORD));
            assertThat(after.texts("h1")).isEqualTo(before.texts("h1"));
        }
    }
}
