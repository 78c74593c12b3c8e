package dev.kindred.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.cli.internal.view.Links;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the pages show and their forms do, where that takes no browser. */
@ParameterizedClass
@EnumSource(names = {"MEMORY", "MYSQL", "POSTGRESQL"})
class PagesTest {
    private static final Key KEY = Key.of("Post", 1);

    @Parameter
    Backend backend;

    @AutoClose
    private Console console;

    private TestStore store;
    private Datastore datastore;
    private Map<String, String> cookies;

    @BeforeEach
    void start() throws IOException {
        store = backend.create();
        datastore = store.open();
        datastore.declare(List.of(KindSchema.of("Post").withHistory(HistoryLimit.NONE)));
        console = Console.start(datastore);
        cookies = Jsoup.connect(console.uri().toString())
                .followRedirects(false)
                .execute()
                .cookies();
    }

    @AfterEach
    void stop() {
        if (store != null) {
            datastore.close();
            store.close();
        }
    }

    private Document send(String link, Connection.Method method, Map<String, String> fields) {
        try {
            return Jsoup.connect(console.uri().resolve(link).toString())
                    .cookies(cookies)
                    .method(method)
                    .data(fields)
                    .ignoreHttpErrors(true)
                    .timeout(120_000)
                    .execute()
                    .parse();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Document get(String link) {
        return send(link, Connection.Method.GET, Map.of());
    }

    /** Sends the page's last form, with some fields changed. */
    private Document submit(Document page, Map<String, String> typed) {
        Element form = page.select("main form").last();
        Map<String, String> fields = new HashMap<>();
        form.select("input:not([type=checkbox]), textarea")
                .forEach(field -> fields.put(field.attr("name"), field.val()));
        form.select("[checked]").forEach(box -> fields.put(box.attr("name"), "on"));
        form.select("option[selected]")
                .forEach(option -> fields.put(option.parent().attr("name"), option.text()));
        fields.putAll(typed);
        return send(form.attr("action"), Connection.Method.POST, fields);
    }

    private void clickTwice(String link, Map<String, String> typed) {
        Document page = get(link);
        Runnable click =
                () -> assertThat(submit(page, typed).select("[role=alert]")).isEmpty();
        Threads.run(2, click);
        click.run();
    }

    @Test
    void aDoubleClickActsOnceAndReportsNoFailure() {
        clickTwice(Links.to("/edit", Key.incomplete("Post")), Map.of("name0", "title", "value0", "One"));
        List<Entity> posts = datastore.list(Query.kind("Post"));
        assertThat(posts).hasSize(1);
        Key key = posts.get(0).key();
        clickTwice(Links.to("/edit", key), Map.of("value0", "Two"));
        clickTwice(Links.to("/revisions", key), Map.of("number", "1"));
        assertThat(datastore.history(key).newest(9))
                .extracting(revision -> revision.entity().get("title"))
                .containsExactly("One", "Two", "One");
        clickTwice(Links.to("/delete", key), Map.of());
        assertThat(datastore.get(key)).isEmpty();
    }

    @Test
    void revisionsShowEverySortOfChange() {
        String text = "some words ".repeat(3_000);
        String solid = "x".repeat(30_000);
        datastore.put(Entity.builder(KEY)
                .setUnindexed("text", text + "old " + text + "end")
                .setUnindexed("solid", solid + "😀" + solid)
                .set("type", 1)
                .set("bytes", new byte[] {1, 2})
                .set("index", "a")
                .set("list", List.of(1))
                .set("same", 1)
                .build());
        datastore.put(Entity.builder(KEY)
                .setUnindexed("text", text + "new " + text + "finish")
                .setUnindexed("solid", solid + "😁" + solid)
                .set("type", "1")
                .set("bytes", new byte[] {1, 3})
                .setUnindexed("index", "a")
                .set("list", List.of(1.0))
                .set("same", 1)
                .build());

        Element newest = get(Links.to("/revisions", KEY)).expectFirst("article");

        assertThat(newest.select("tr"))
                .extracting(row ->
                        String.join("|", row.select("th, del, ins, td.faint").eachText()))
                .containsExactly(
                        "text|old|new|end|finish",
                        "solid|😀|😁",
                        "type|integer → string",
                        "bytes|01 02|01 03",
                        "index|string → string, unindexed",
                        "list|[1]|[1.0]");
        assertThat(newest.text()).hasSizeLessThan(1_500);

        datastore.put(Entity.builder(KEY)
                .setUnindexed("text", "other things ".repeat(9_000))
                .build());
        assertThat(get(Links.to("/revisions", KEY)).expectFirst("ins").text())
                .startsWith("other things")
                .contains("characters");
    }

    @Test
    void aRefusedUniqueIndexEnforcesNothing() {
        datastore.putAll(List.of(
                Entity.builder(KEY).set("title", "a").build(),
                Entity.builder(Key.of("Post", 2)).set("title", "a").build()));

        Document refused = submit(get("/indexes"), Map.of("text", "unique Post(title)"));

        assertThat(refused.select(".problem").text()).contains("Post(1) and Post(2)");
        assertThat(refused.select("[name=text]").val()).isEqualTo("unique Post(title)");
        assertThat(refused.text()).doesNotContain("constraint");
        assertThat(datastore.indexes()).noneMatch(IndexStatus::enforces);
    }

    @Test
    void misspeltNamesGetAHint() {
        datastore.put(Entity.builder(KEY).set("title", "a").set("likes", 1).build());
        assertThat(get("/kind?name=Pots").select(".hint").text()).contains("no kind Pots", "Post");
        assertThat(get(Links.to("/query", "gql", "SELECT * FROM Post WHERE titel = 'a' ORDER BY lieks"))
                        .select(".hint")
                        .text())
                .contains("titel. The nearest names are: title", "lieks. The nearest names are: likes");
        assertThat(get(Links.to("/query", "gql", "SELECT * FROM Post WHERE title = 'b' ORDER BY __key__"))
                        .select(".hint"))
                .isEmpty();
        for (String index : List.of("Pots(title, likes)", "Post(titel, likes)")) {
            assertThat(submit(get("/indexes"), Map.of("text", index))
                            .select(".problem")
                            .text())
                    .contains("Nothing was built");
        }
        assertThat(datastore.indexes()).isEmpty();
        submit(get("/indexes"), Map.of("text", "Post(later, likes)", "anyway", "true"));
        assertThat(datastore.indexes())
                .extracting(IndexStatus::index)
                .contains(Index.of("Post", Sort.asc("later"), Sort.asc("likes")));
    }

    @Test
    void aLargeChildHidesNoSiblingAndThePreviewNamesReferrers() {
        datastore.declare(List.of(
                KindSchema.of("Album").ownedBy("Post"),
                KindSchema.of("Photo").ownedBy("Album"),
                KindSchema.of("Comment").ownedBy("Post"),
                KindSchema.of("Tag").ownedBy("Post"),
                KindSchema.of("Reader")
                        .withReference("last", "Post")
                        .onDelete(DeleteRule.of("last", "Post", DeleteRule.Action.SET_NULL))));
        List<Key> keys =
                new ArrayList<>(List.of(KEY, KEY.child("Album", 1), KEY.child("Album", 2), KEY.child("Tag", "z")));
        LongStream.rangeClosed(1, 1_100)
                .forEach(id -> keys.add(KEY.child("Album", 1).child("Photo", id)));
        LongStream.rangeClosed(1, 200).forEach(id -> keys.add(KEY.child("Comment", id)));
        datastore.putAll(keys.stream().map(key -> Entity.builder(key).build()).toList());
        datastore.put(Entity.builder(Key.of("Reader", "ada")).set("last", KEY).build());

        for (String page : List.of("/entity", "/delete")) {
            assertThat(get(Links.to(page, KEY)).expectFirst(".tree").select("a").eachText())
                    .hasSize(66)
                    .containsSubsequence(
                            "Post(1)",
                            "Album(1)",
                            "Photo(10)",
                            "and more",
                            "Album(2)",
                            "Comment(50)",
                            "Tag(\"z\")",
                            "and more");
        }
        assertThat(get(Links.to("/delete", KEY)).select("#cleared a").eachText())
                .containsExactly("Reader(\"ada\")");
    }

    @Test
    void everyColumnCanBeReached() {
        Entity.Builder wide = Entity.builder(KEY);
        IntStream.range(0, 120).forEach(i -> wide.set("p" + i, i));
        datastore.put(wide.build());
        List<String> columns = new ArrayList<>();
        for (String link = "/kind?name=Post"; !link.isEmpty(); ) {
            Document page = get(link);
            columns.addAll(page.select("th.name").eachText());
            link = page.select("a:contains(Next columns)").attr("href");
        }
        assertThat(columns).containsExactlyElementsOf(wide.build().properties().keySet());
    }

    @Test
    void typesWithinValuesAreShownAndChangeOnlyOnPurpose() {
        Entity stored = Entity.builder(KEY)
                .set("scores", List.of(1.5))
                .set(
                        "term",
                        EmbeddedEntity.builder()
                                .set("due", LocalDate.of(2026, 1, 31))
                                .build())
                .build();
        datastore.put(stored);
        assertThat(get(Links.to("/entity", KEY)).select(".nested").eachText())
                .containsExactly("scores[0] 1.5 double", "term.due 2026-01-31 date");

        Document refused =
                submit(get(Links.to("/edit", KEY)), Map.of("value0", "[1.5, 2]", "value1", "{\"due\":\"2026-02-01\"}"));
        assertThat(refused.select(".problem").text())
                .contains("scores[1] from double to integer", "term.due from date to string");
        assertThat(datastore.get(KEY)).contains(stored);
        assertThat(submit(
                                get(Links.to("/edit", Key.incomplete("Post"))),
                                Map.of("name0", "scores", "type0", "json", "value0", "[2]"))
                        .select(".problem")
                        .text())
                .contains("from double to integer");

        submit(refused, Map.of("retyped", refused.select("[name=retyped]").val()));
        assertThat(datastore.get(KEY).orElseThrow().get("scores")).isEqualTo(List.of(1.5, 2L));
    }
}
