package dev.kindred.blog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.blog.Visitor.Answer;
import dev.kindred.blog.Visitor.File;
import dev.kindred.blog.domain.Comments;
import dev.kindred.blog.web.Show;
import dev.kindred.blog.web.Site;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.testing.Threads;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Entries and comments, as readers and authors meet them. */
class BlogTest {
    @RegisterExtension
    final RunningBlog blog = new RunningBlog();

    @Test
    void pagesStayFullAndInOrderAfterDeletions() {
        assertThat(blog.stranger().get("/").texts("main a")).containsExactly("Create an account");
        Visitor ada = blog.user("ada");
        List<String> titles = new ArrayList<>();
        for (int i = 1; i <= 27; i++) {
            assertThat(ada.write("Entry " + i, "All").path()).isEqualTo("/entries/" + i);
            titles.add(0, "Entry " + i);
        }
        for (int gone : List.of(27, 18, 17, 9, 1, 5, 6)) {
            ada.post("/entries/" + gone + "/delete");
            titles.remove("Entry " + gone);
            List<List<String>> expected = IntStream.iterate(0, at -> at < titles.size(), at -> at + 10)
                    .mapToObj(at -> titles.subList(at, Math.min(titles.size(), at + 10)))
                    .toList();
            assertThat(ada.pages("/", ".summary h2")).isEqualTo(expected);
        }
        for (String list : List.of("/?tag=ALL", "/?author=Ada")) {
            assertThat(ada.pages(list, ".summary h2")).containsExactly(titles.subList(0, 10), titles.subList(10, 20));
        }
        assertThat(ada.pages("/search?q=entries", ".summary h2").stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(titles);
        assertThat(ada.get("/?page=3").status()).isEqualTo(404);
        assertThat(ada.write("Later", "").path()).isEqualTo("/entries/28");
    }

    @Test
    void listsAreCachedAndRightAtOnce() {
        Visitor ada = blog.user("ada");
        Visitor reader = blog.stranger();
        ada.write("First", "tea");
        // A store's very first comment adds to its catalog, which empties the cache.
        ada.comment("/entries/1", "First");
        for (String list : List.of("/", "/?tag=tea")) {
            reader.get(list);
            reader.get("/entries/1");
            ada.comment("/entries/1", "Neither this nor a view evicts it");
            long hits = blog.datastore.cache().hits();
            long misses = blog.datastore.cache().misses();
            reader.get(list);
            assertThat(blog.datastore.cache().hits()).isGreaterThan(hits);
            assertThat(blog.datastore.cache().misses()).isEqualTo(misses);
        }
        ada.write("Second", "tea");
        assertThat(reader.get("/").texts("h2")).containsExactly("Second", "First");
        assertThat(reader.get("/?tag=tea").texts("h2")).containsExactly("Second", "First");
        ada.save(ada.get("/entries/1/edit"), Map.of("title", "Changed", "tags", "coffee"));
        assertThat(reader.get("/").texts("h2")).containsExactly("Second", "Changed");
        assertThat(reader.get("/?tag=tea").texts("h2")).containsExactly("Second");
    }

    @Test
    void countsViewsAndCommentsAndShowsTheNewestCommentFirst() {
        Visitor ada = blog.user("ada");
        Visitor bob = blog.user("bob");
        ada.write("Entry", "");
        ada.write("Other", "");
        ada.comment("/entries/2", "elsewhere");
        bob.comment("/entries/1", "one");
        ada.comment("/entries/1", "two");
        Answer page = bob.comment("/entries/1", "three");
        assertThat(page.texts(".comment .text")).containsExactly("three", "two", "one");
        bob.send(bob.request("/entries/1").method("HEAD", HttpRequest.BodyPublishers.noBody()));
        assertThat(bob.get("/").texts(".views, .count"))
                .containsExactly("0 views", "1 comment", "2 views", "3 comments");

        List<String> deletions =
                ada.get("/entries/1").html().select(".comment form").eachAttr("action");
        assertThat(bob.post(deletions.get(1)).status()).isEqualTo(403);
        bob.post(deletions.get(0));
        assertThat(ada.post(deletions.get(2)).texts(".count, .comment .text")).containsExactly("1 comment", "two");
        assertThat(ada.post(deletions.get(2)).status()).isEqualTo(404);
    }

    @Test
    void searchesStemsAndRanksTitlesFirst() {
        Visitor ada = blog.user("ada");
        ada.write("Brewing", "Hot water", "");
        ada.write("Mornings", "She brews green tea", "kitchen");
        ada.write("Evenings", "Green walls, and tea", "");
        assertThat(ada.get("/search?q=brewed").texts("h2")).containsExactly("Brewing", "Mornings");
        assertThat(ada.get("/search?q=%22green+tea%22").texts("h2")).containsExactly("Mornings");
        assertThat(ada.get("/search?q=kitchen").texts("h2")).containsExactly("Mornings");
        assertThat(ada.get("/search?q=").texts(".empty")).hasSize(1);
    }

    @Test
    void findsTheWordsThatReadersSee() {
        Visitor ada = blog.user("ada");
        ada.write(
                "On Node.js",
                "_The Hobbit_ is __un__**usual**, caf&eacute; **Bil**bo\nsnake_case\n\n    java.util.List",
                "asp.net");
        for (String words : List.of(
                "hobbit",
                "\"the hobbit\"",
                "node",
                "Node.js",
                "js",
                "cafe",
                "bilbo",
                "snake",
                "snake_case",
                "util",
                "net")) {
            assertThat(ada.get("/search?q=" + Show.encoded(words)).texts("h2"))
                    .as(words)
                    .containsExactly("On Node.js");
        }
        ada.save(ada.get("/entries/1/edit"), Map.of("body", "_Dune_"));
        assertThat(ada.get("/search?q=hobbit").texts("h2")).isEmpty();
        assertThat(ada.get("/search?q=dune").texts("h2")).hasSize(1);
    }

    @Test
    void aStartGivesOlderEntriesTheirWords() {
        Visitor ada = blog.user("ada");
        ada.write("On Node.js", "_The Hobbit_", "");
        ada.write("Newer", "_Dune_", "tea");
        // The store as an earlier release left it.
        blog.datastore.rewrite(
                Query.kind("Entry").where(Filter.eq("title", "On Node.js")),
                entry -> entry.toBuilder().remove("visibleWords").build());
        blog.datastore.delete(Key.of("_Rewrite", "visible-words"));
        assertThat(ada.get("/search?q=hobbit").texts("h2")).isEmpty();
        Answer editor = ada.get("/entries/1/edit");

        Visitor later = ada.at(blog.serve(new Site("Kindred Blog", null, true, Set.of())));

        assertThat(later.get("/search?q=hobbit+node").texts("h2")).containsExactly("On Node.js");
        assertThat(later.get("/entries/2/revisions").texts(".revisions a")).hasSize(1);
        assertThat(later.save(editor, Map.of("title", "Saved")).texts("h1")).containsExactly("Saved");
    }

    @Test
    void olderCommentsLeadBackToTheNewest() {
        Visitor ada = blog.user("ada");
        ada.write("Entry", "");
        Comments comments = new Comments(blog.factory);
        IntStream.range(0, 51)
                .forEach(i -> blog.factory.runInTransaction(em -> comments.add(em, "ada", 1, "Comment " + i)));
        Answer newest = ada.get("/entries/1");
        assertThat(newest.texts(".pager a")).containsExactly("Older comments");
        assertThat(ada.get(newest.attribute("[rel=next]", "href")).attribute("[rel=first]", "href"))
                .isEqualTo("/entries/1#comments");
    }

    @Test
    void restoresARevisionAsANewOneAndKeepsTheCover() {
        Visitor ada = blog.user("ada");
        ada.write("Old", "Walrus", "a, b");
        ada.save(
                ada.get("/entries/1/edit"),
                Map.of("title", "New", "body", "Carpenter", "tags", "c"),
                new File("cover", "c.png", Pictures.hills(40, 30, 0, "png")));
        Answer past = ada.get("/entries/1/revisions?show=1");
        assertThat(past.texts("#revision :is(h3, .text, .tags)")).containsExactly("Old", "Walrus", "a b");

        Answer restored = ada.submit(past, "#revision form", Map.of());
        assertThat(restored.texts("h1, .text, .tags")).containsExactly("Old", "Walrus", "a b");
        assertThat(ada.get(restored.attribute(".cover", "src")).status()).isEqualTo(200);
        assertThat(ada.get("/entries/1/revisions").texts(".revisions a"))
                .containsExactly("Revision 3", "Revision 2", "Revision 1");
        assertThat(ada.get("/search?q=walrus").texts("h2")).containsExactly("Old");
        assertThat(ada.get("/search?q=carpenter").texts("h2")).isEmpty();
        assertThat(ada.post("/entries/1/revisions/9/restore", Map.of("version", "0"))
                        .status())
                .isEqualTo(404);
    }

    @Test
    void keepsTheTextOfAnEditThatComesTooLate() {
        Visitor ada = blog.user("ada");
        ada.write("Entry", "");
        Answer editor = ada.get("/entries/1/edit");
        ada.upload("/entries/1/attachments", Map.of(), new File("file", "no change to the text", new byte[1]));
        assertThat(ada.save(editor, Map.of("tags", "sooner")).texts(".tags")).containsExactly("sooner");

        Answer stale = ada.save(editor, Map.of("body", "Later"));
        assertThat(stale.status()).isEqualTo(409);
        assertThat(stale.texts(".card .tags")).containsExactly("sooner");
        assertThat(ada.save(stale, Map.of()).texts(".text")).containsExactly("Later");

        ada.post("/entries/1/delete");
        Answer gone = ada.save(editor, Map.of("body", "Rescued"));
        assertThat(gone.status()).isEqualTo(404);
        assertThat(ada.save(gone, Map.of()).texts(".text")).containsExactly("Rescued");
        assertThat(ada.comment("/entries/1", "Too late").texts(".message"))
                .singleElement()
                .asString()
                .endsWith("Too late");
    }

    @Test
    void deletingAnEntryLeavesNothingOfIt() {
        Visitor ada = blog.user("ada");
        Visitor bob = blog.user("bob");
        ada.write("Secret", "Secret", "secret", new File("cover", "c.png", Pictures.hills(40, 30, 0, "png")));
        ada.save(ada.get("/entries/1/edit"), Map.of("body", "More secret"));
        ada.upload("/entries/1/attachments", Map.of(), new File("file", "secret.txt", new byte[9]));
        bob.comment("/entries/1", "A secret");
        List<String> parts = List.of("Entry", "Comment", "Attachment", "_Blob", "_BlobPart", "_Counter");
        assertThat(parts).allMatch(kind -> blog.datastore.count(Query.kind(kind)) > 0);

        assertThat(ada.post("/entries/1/delete").texts("h1")).containsExactly("Nothing here yet");
        assertThat(parts).allMatch(kind -> blog.datastore.count(Query.kind(kind)) == 0);
        assertThat(blog.datastore
                        .history(Key.of("Blog", "main").child("Entry", 1))
                        .newest(10))
                .allMatch(Revision::isDeletion);
    }

    @Test
    void anEntryCanBeDeletedInAFloodOfComments() {
        Visitor ada = blog.user("ada");
        for (int round = 0; round < 3; round++) {
            String entry = ada.write("Popular", "").path();
            AtomicInteger turn = new AtomicInteger();
            Threads.run(6, () -> {
                for (int at = turn.getAndIncrement(); at < 30; at = turn.getAndIncrement()) {
                    assertThat((at == 10 ? ada.post(entry + "/delete") : ada.comment(entry, "Hello")).status())
                            .isIn(200, 404);
                }
            });
            assertThat(ada.get(entry).status()).isEqualTo(404);
            assertThat(blog.datastore.count(Query.kind("Comment"))).isZero();
        }
    }

    @Test
    void usersTextStaysTextInPagesAndTheFeed() throws Exception {
        String markup = "\"><i id=x>]]>&amp;";
        Visitor ada = blog.user("ada");
        ada.write(markup + "\u0001\uFFFF", "**Bold**\u0008 😀 " + markup, markup);
        ada.comment("/entries/1", markup);
        String query = Show.encoded(markup);
        for (String path : List.of(
                "/",
                "/entries/1",
                "/entries/1/edit",
                "/entries/1/revisions",
                "/?tag=" + query,
                "/?author=" + query,
                "/search?q=" + query)) {
            Answer page = ada.get(path);
            assertThat(page.status()).isEqualTo(200);
            assertThat(page.html().select("#x")).isEmpty();
            assertThat(page.html().text() + page.html().select("input").eachAttr("value"))
                    .contains(markup);
        }

        Answer answer = ada.get("/feed.xml");
        assertThat(answer.header("Content-Type")).startsWith("application/atom+xml");
        var feed = DocumentBuilderFactory.newDefaultNSInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(answer.bytes()));
        BiFunction<String, Integer, String> text =
                (name, at) -> feed.getElementsByTagNameNS("http://www.w3.org/2005/Atom", name)
                        .item(at)
                        .getTextContent();
        assertThat(text.apply("title", 1)).isEqualTo(markup);
        assertThat(text.apply("id", 1)).isEqualTo(blog.uri + "entries/1");
        assertThat(text.apply("name", 0)).isEqualTo("ada");
        assertThat(text.apply("content", 0)).contains("<strong>Bold</strong> 😀", "&lt;i id=x&gt;");
    }

    @Test
    void answersBadInputWithAPageThatSaysWhy() {
        Visitor ada = blog.user("ada");
        ada.write("Entry", "");
        Map<Integer, List<String>> paths = Map.of(
                404,
                        List.of(
                                "/nowhere",
                                "/entries/0",
                                "/entries/2",
                                "/entries/x",
                                "/entries/" + "9".repeat(30),
                                "/entries/1/cover",
                                "/entries/1/attachments/1",
                                "/entries/1/revisions?show=7",
                                "/?page=" + "9".repeat(18)),
                400,
                        List.of(
                                "/?page=0",
                                "/?page=x",
                                "/?tag=a&after=x",
                                "/entries/1?after=",
                                "/search?q=entry&after=AAAA",
                                "/search?q=" + "a".repeat(201)));
        paths.forEach((status, all) -> assertThat(all).allSatisfy(path -> {
            Answer answer = ada.get(path);
            assertThat(answer.status()).as(path).isEqualTo(status);
            assertThat(answer.texts(".user, .message")).hasSize(2);
        }));

        Answer refused = ada.write("t".repeat(201), "\nKept\r\ntext", "a,b,c,d,e,f,g,h,i,j,k");
        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.texts(".problem")).hasSize(2);
        assertThat(refused.value("body").strip()).isEqualTo("Kept\ntext");
        assertThat(ada.write("Long", "b".repeat(50_001), "").status()).isEqualTo(400);
        assertThat(ada.comment("/entries/1", " ").status()).isEqualTo(400);
        assertThat(ada.comment("/entries/1", "c".repeat(4_001)).value("text").strip())
                .hasSize(4_001);
        assertThat(ada.comment("/entries/1", "c".repeat(1_000_001)).status()).isEqualTo(413);
        assertThat(ada.get("/").texts("h2, .count")).containsExactly("Entry", "0 comments");
    }
}
