package dev.kindred.blog.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTest {
    @Test
    void rendersWhatAnEntryMayHave() {
        String text =
                "## Title\n\n[a](/entries/1) [b](#comments) ![c](/entries/1/cover)\n\n```\n a\n  <b>\n```\n\n|a|\n|-|\n|b|";
        assertThat(Markdown.entry(text))
                .contains(
                        "<h2>Title</h2>",
                        "<a href=\"/entries/1\" rel=\"nofollow ugc\">",
                        "href=\"#comments\"",
                        "<img src=\"/entries/1/cover\" alt=\"c\">",
                        " a\n  &lt;b&gt;\n",
                        "<td>b</td>");
        assertThat(Markdown.comment(text))
                .contains(
                        "<a href=\"/entries/1\"",
                        "<p><strong>Title</strong></p>",
                        "<a href=\"/entries/1/cover\" rel=\"nofollow ugc\">Image: c</a>",
                        " a\n  &lt;b&gt;\n",
                        "<td>b</td>")
                .doesNotContain("<h2", "<img");
        assertThat(Markdown.excerpt("# Title\n\nOne *two* & <three>\n\nFour")).isEqualTo("One two & <three>");
        assertThat(Markdown.excerpt("😀word ".repeat(900))).hasSizeLessThan(300).endsWith("word…");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<script>x()</script>",
                "a <img src=x onerror=x()>",
                "[a](javascript:x())",
                "[a](JaVa&#x09;Script:x())",
                "<javascript:x()>",
                "![a](data:image/svg+xml,x)",
                "[a]: vbscript:x\n\n[a]",
                "```\" onclick=\"x()\na\n```"
            })
    void leavesNothingThatRuns(String text) {
        assertThat(Jsoup.parse(Markdown.entry(text) + Markdown.comment(text)).select("script, [href], [src], [^on]"))
                .isEmpty();
    }

    @Test
    void aPageGrowsNoFasterThanItsText() {
        for (String text : List.of(
                "[a]: /" + "x".repeat(25_000) + "\n\n" + "[a] ".repeat(6_000),
                "|a".repeat(5_000) + "\n" + "|-".repeat(5_000) + "\n" + "|b\n".repeat(9_000),
                ">".repeat(50_000),
                "- ".repeat(25_000) + "a",
                "*".repeat(25_000) + "a" + "*".repeat(24_999),
                "![".repeat(8_000) + "a" + "](b)".repeat(8_000))) {
            assertThat(Markdown.entry(text).length()).isBetween(1, 21 * text.length());
        }
    }
}
