package dev.kindred.blog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.console.testing.Browser;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A new blog's first hour in headless Chromium. */
class BrowserTest {
    private static final String TEXT = """
            We left before dawn and had the ridge to ourselves. By **noon** the valley had filled with cloud.

            ## What we carried

            - A map, and `route.gpx` in case it got wet
            - Far too much [tea](/?tag=tea)

            > Go slowly, and you will arrive sooner.

            ```
            Page<Entry> page = EntryKind.query(em).where(EntryKind.TAGS.contains("walking")).page(10, after);
            ```

            | Stage | Distance | Climb |
            |---|--:|--:|
            | To the hut | 7 km | 640 m |
            | To the summit | 3 km | 410 m |
            """;

    @AutoClose
    private final Browser browser = new Browser();

    @RegisterExtension
    final RunningBlog blog = new RunningBlog();

    @Test
    void aWriterGetsFromAnEmptyBlogToAFullOne(@TempDir Path files) throws IOException {
        browser.driver.get(blog.uri.toString());
        look("empty");
        browser.follow("Create an account");
        browser.type("name", "ada");
        browser.type("password", Visitor.PASSWORD);
        look("sign-up");
        browser.follow("Create account");

        Visitor bob = blog.user("w".repeat(30));
        for (int i = 0; i < 10; i++) {
            bob.write("Earlier", "");
        }
        bob.write("W".repeat(200), "W".repeat(300), "W".repeat(30));
        for (int i = 0; i < 7; i++) {
            bob.write("Earlier", "");
        }
        bob.write(
                "Notes on green tea",
                "Water just off the boil turns it bitter. Let the kettle stand for five minutes, and give the leaves two.",
                "tea, kitchen",
                new Visitor.File("cover", "tea.png", Pictures.hills(600, 400, .3f, "png")));
        bob.write(
                "Pages that cost the same at any depth",
                "Each entry takes the next number from its blog, so any page is one range of keys. The last is as quick as the first.",
                "kindred");

        String cover = Files.write(files.resolve("ridge.jpg"), Pictures.hills(1_200, 500, .56f, "jpeg"))
                .toString();
        browser.type("title", "A day on the ridge");
        browser.driver.executeScript("document.querySelector('[name=body]').value = arguments[0]", TEXT);
        browser.type("tags", "walking, tea");
        browser.type("cover", cover);
        look("editor");
        browser.follow("Cancel");
        browser.driver.navigate().back();
        assertThat(browser.find("[name=title]").getDomProperty("value")).isEqualTo("A day on the ridge");
        assertThat(browser.find("[name=tags]").getDomProperty("value")).isEqualTo("walking, tea");
        browser.driver.manage().deleteAllCookies();
        browser.follow("Publish");
        look("signed-out");
        browser.type("name", "ada");
        browser.type("password", Visitor.PASSWORD);
        browser.follow("Sign in and send");
        Path film = Files.write(files.resolve("film.jpg"), new byte[25 << 20]);
        browser.type("cover", film.toString());
        browser.follow("Publish");
        assertThat(browser.text(".problem")).contains("25.0 MB");
        browser.type("cover", cover);
        browser.follow("Publish");
        browser.type("file", cover);
        browser.follow("Attach");
        bob.comment("/entries/21", "Was the hut *open*? We are going in May.");
        browser.type("text", "It was, and the soup is good.");
        // The first of two clicks, whose answer the browser drops.
        browser.driver.executeScript(
                "const form = document.querySelector('#comments form'); form.target = '_blank'; form.submit(); form.target = ''");
        Threads.await(() -> blog.datastore.count(Query.kind("Comment")) == 2);
        browser.follow("Add comment");
        assertThat(browser.driver.executeScript("return document.querySelector('.cover').naturalWidth"))
                .isEqualTo(1_200L);
        assertThat(browser.count(".comment")).isEqualTo(2);
        look("entry");

        browser.follow("Edit");
        browser.type("title", "Another day");
        browser.follow("Save");
        browser.follow("History");
        browser.follow("Revision 1");
        look("history");
        browser.follow("Restore this text");
        assertThat(browser.driver.getTitle()).isEqualTo("A day on the ridge · Kindred Blog");
        browser.follow("Kindred Blog");
        look("front");
        browser.follow("Older");
        look("long-words");
        browser.driver.get(blog.uri + "nowhere");
        look("not-found");
    }

    /** The page must fit a phone and a desktop without scrolling sideways. Only the phone is dark, to save time. */
    private void look(String name) throws IOException {
        for (int width : List.of(360, 1_100)) {
            browser.emulate(width, name.equals("entry") ? 2_000 : 1_000, width == 360);
            browser.screenshot(name + "-" + width);
            assertThat(browser.driver.executeScript("return document.documentElement.scrollWidth"))
                    .as(name)
                    .isEqualTo((long) width);
        }
    }
}
