package dev.kindred.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.cli.internal.view.Links;
import dev.kindred.console.testing.Browser;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.testing.Backend;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BrowserTest {
    private static final String HOSTILE = "</textarea></title>\"'><img src=x id=injected>";
    private static Browser browser;

    private final Datastore datastore = Backend.MEMORY.create().open();
    private Console console;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void start() {
        Sample.fill(datastore);
        console = Console.start(datastore);
        browser.driver.get(console.uri().toString());
    }

    @AfterEach
    void stop() {
        console.close();
        datastore.close();
    }

    private void open(String link) {
        browser.driver.get(console.uri().resolve(link).toString());
    }

    @Test
    void browsesKindsNamespacesAndFamilies() throws IOException {
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("token");
        assertThat(browser.text("main table")).contains("Comment 360 owned by Post");
        browser.screenshot("overview");

        browser.follow("Post");
        browser.screenshot("kind");
        browser.follow("Next page");
        assertThat(browser.text("tbody td")).isEqualTo("Post(51)");
        browser.follow("Next page");
        assertThat(browser.text(".pager")).contains("101 to 120").doesNotContain("Next");

        open(Links.to("/entity", Sample.POST.child("Comment", 2)));
        assertThat(browser.text(".tree").lines())
                .containsExactly("Post(1)", "Comment(2)", "Vote(\"ada\")", "Vote(\"grace\")");
        browser.follow("Post(1)");
        assertThat(browser.text("main table")).contains("price 4.50 decimal");
        browser.screenshot("entity");

        browser.type("ns", "staging");
        browser.follow("Go");
        browser.follow("Draft");
        assertThat(browser.text("tbody")).isEqualTo("staging:Draft(1) Not yet");
    }

    @Test
    void runsSql() throws IOException {
        browser.follow("Query");
        browser.follow("SQL");
        assertThat(browser.text("#tables")).contains("Comment", "published");
        browser.screenshot("sql-tables");
        browser.type(
                "sql",
                "select u.email, count(*) posts, max(p.published) latest\nfrom post p join user u on u.__key__ = p.author group by u.email order by 1");
        browser.follow("Run");
        assertThat(browser.text("tbody tr")).contains("ada@example.org", "30");
        assertThat(browser.text("#count")).isEqualTo("4 rows");
        browser.screenshot("sql");
        browser.type("sql", "select * from post, comment");
        browser.follow("Run");
        assertThat(browser.text("#count")).startsWith("The first 500 rows");
        browser.type("sql", "delete from post");
        browser.follow("Run");
        assertThat(browser.text(".problem")).contains("only reads");
    }

    @Test
    void queriesAndBuildsTheIndexThatThePlanNames() throws IOException {
        browser.follow("Query");
        browser.type("gql", "SELECT * FROM Post WHERE");
        browser.follow("Run");
        assertThat(browser.text(".problem")).contains("character 25");
        browser.screenshot("query-mistake");

        browser.type("gql", "SELECT * FROM Post WHERE tags = 'jpa' ORDER BY likes DESC LIMIT 60");
        browser.follow("Run");
        assertThat(browser.text("#plan")).contains("Post(tags, likes desc)");
        browser.screenshot("query");
        browser.follow("Next page");
        assertThat(browser.count("tbody tr")).isEqualTo(10);

        browser.follow("Indexes");
        assertThat(browser.text("#suggested")).contains("columnList = \"tags, likes desc\"");
        browser.follow(browser.find("#suggested button"));
        datastore.awaitIndexes();
        Index built = Index.of("Post", Sort.asc("tags"), Sort.desc("likes"));
        assertThat(datastore.indexes()).extracting(IndexStatus::index).contains(built);

        // Too many entries for one entity, so this index stays unfinished.
        List<Long> many = LongStream.range(0, 500).boxed().toList();
        datastore.put(Entity.builder(Key.of("Post", 121))
                .set("a", many)
                .set("b", many)
                .build());
        datastore.list(Query.kind("Comment")
                .where(Filter.eq("text", "Thanks, this helped."))
                .orderBy(Sort.desc("at")));
        browser.type("text", "Post(a, b)");
        browser.follow("Build");
        assertThat(browser.find("progress").getDomAttribute("max")).isEqualTo("121");
        browser.screenshot("indexes");
        browser.find("#declared tbody tr:last-child summary").click();
        browser.follow(browser.find("details[open] button"));
        assertThat(datastore.kinds()).flatExtracting(KindSchema::indexes).noneMatch(Index::unique);
    }

    @Test
    void editsTypedPropertiesAndRefusesAConcurrentChange() throws IOException {
        Entity before = datastore.get(Sample.POST).orElseThrow();
        open(Links.to("/edit", Sample.POST));
        browser.screenshot("edit");
        browser.type("value2", "many");
        browser.type("name9", "due");
        browser.type("type9", "date");
        browser.type("value9", "2026-03-01");
        browser.find("[name=removed8]").click();
        browser.follow("Save");
        assertThat(browser.text(".problem")).contains("Property 'likes': 'many' is no integer");

        browser.type("value2", "43");
        browser.follow("Save");
        assertThat(datastore.get(Sample.POST))
                .contains(before.toBuilder()
                        .set("likes", 43)
                        .remove("draft")
                        .set("due", LocalDate.of(2026, 3, 1))
                        .build());

        browser.follow("Edit");
        browser.type("value0", "Mine");
        datastore.put(before.with("title", "Theirs"));
        browser.follow("Save");
        assertThat(browser.text(".problem")).contains("nothing was saved");
        assertThat(browser.find("[name=value0]").getDomProperty("value")).isEqualTo("Mine");
        assertThat(datastore.get(Sample.POST)).contains(before.with("title", "Theirs"));

        open(Links.to("/revisions", Sample.POST));
        assertThat(browser.text("article ins")).isEqualTo("Theirs");
        browser.screenshot("revisions");
        browser.follow(browser.find("button[name=number][value='2']"));
        assertThat(datastore.get(Sample.POST)).contains(before);
    }

    @Test
    void createsAndDeletesWithAPreview() throws IOException {
        browser.follow("User");
        browser.follow("New entity");
        browser.type("newKey", "User(alan)");
        browser.type("value0", "alan@example.org");
        browser.screenshot("new");
        browser.follow("Save");
        Key alan = Key.of("User", "alan");
        assertThat(datastore.get(alan))
                .contains(Entity.builder(alan).set("email", "alan@example.org").build());

        open(Links.to("/delete", Key.of("User", "ada")));
        assertThat(browser.text(".problem")).contains("Post.author refers to it");

        open(Links.to("/delete", Sample.POST));
        assertThat(browser.text(".tree")).contains("Vote(\"ada\")").doesNotContain("Bookmark");
        browser.screenshot("delete");
        datastore.put(Entity.builder(Sample.POST.child("Comment", 4)).build());
        browser.follow("Delete 6 entities");
        assertThat(browser.text("[role=alert]")).contains("changed since the preview");
        browser.screenshot("error");

        open(Links.to("/delete", Sample.POST));
        browser.follow("Delete 7 entities");
        assertThat(datastore.count(Query.anyKind().under(Sample.POST))).isEqualTo(1);
    }

    @Test
    void anEditOutlivesARestart() {
        open(Links.to("/edit", Sample.POST));
        browser.type("value0", "Typed\nbefore");
        int port = console.uri().getPort();
        console.close();
        console = Console.start(datastore, Console.Options.DEFAULTS.withPort(port));
        browser.follow("Save");
        browser.type("token", "a wrong one");
        browser.follow("Send again");
        assertThat(datastore.get(Sample.POST).orElseThrow().getString("title")).startsWith("Entity groups");
        browser.type("token", console.uri().toString());
        browser.follow("Send again");
        assertThat(browser.text("h1")).isEqualTo("Post(1)");
        assertThat(datastore.get(Sample.POST).orElseThrow().getString("title")).isEqualTo("Typed\nbefore");
    }

    @Test
    void chartsStorageAndConflicts() throws IOException {
        Sample.conflict(datastore, Sample.POST.child("Comment", 1), 9);
        Sample.conflict(datastore, Key.of("User", "ada"), 2);

        browser.follow("Conflicts");
        assertThat(browser.text("tbody").replaceAll("\\s+", " ")).isEqualTo("Post(1) 9 User(\"ada\") 2");
        browser.screenshot("conflicts");
        browser.follow("Storage");
        assertThat(browser.text("tbody td")).isEqualTo("Comment");
        assertThat(browser.find("svg .first").getSize().width).isGreaterThan(50);
        browser.screenshot("storage");
    }

    @Test
    void storedTextStaysTextAndSurvivesTheEditor() {
        Key key = Key.of(HOSTILE, HOSTILE + "&x=%41#");
        datastore.declare(List.of(KindSchema.of(HOSTILE)
                .withHistory(HistoryLimit.NONE)
                .withIndex(Index.of(HOSTILE, Sort.asc(HOSTILE), Sort.asc("n")))));
        Entity entity = Entity.builder(key)
                .set("n", 1)
                .set(HOSTILE, HOSTILE)
                .set("lines", "\n a\n\tb\n")
                .set(" c\r\n", "a\r\nb\0")
                .set("empty", "")
                .set("none", null)
                .set("link", key)
                .set("zero", -0.0)
                .set("list", List.of(HOSTILE, new Tagged(2, "x", false)))
                .set("bytes", new byte[] {0, -1})
                .setUnindexed("large", "x".repeat(200_000))
                .build();
        datastore.put(entity);

        for (String link : List.of(
                "/",
                "/storage",
                "/indexes",
                Links.to("/kind", "name", HOSTILE),
                Links.to("/query", "gql", HOSTILE),
                Links.to("/query", "sql", " "),
                Links.to("/query", "sql", "select '" + HOSTILE.replace("'", "''") + "'"),
                Links.descendants(key),
                Links.to("/entity", "key", HOSTILE),
                Links.to("/entity", key),
                Links.to("/delete", key),
                Links.to("/revisions", key),
                Links.to("/edit", key))) {
            open(link);
            assertThat(browser.count("#injected")).as(link).isZero();
            assertThat(browser.text("body")).as(link).contains(HOSTILE);
        }
        browser.type("value0", "2");
        browser.follow("Save");

        assertThat(datastore.get(key)).contains(entity.with("n", 2));
    }
}
