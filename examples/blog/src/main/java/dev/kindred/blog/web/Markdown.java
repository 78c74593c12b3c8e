package dev.kindred.blog.web;

import java.nio.BufferOverflowException;
import java.nio.CharBuffer;
import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.safety.Safelist;

/** Turns what users write into HTML that is safe in a page. Their own HTML is shown as text. */
public final class Markdown {
    /** Relative links stay relative, but the sanitizer needs some address to tell their protocol by. */
    private static final String BASE = "https://blog.invalid/";

    private static final int DEEPEST = 20;
    /** A link that is defined once and used often can make a short text into an enormous page. */
    private static final int MOST_GROWTH = 20;

    private static final int EXCERPT_SOURCE = 2_000;
    private static final int EXCERPT_LENGTH = 240;

    private static final List<Extension> TABLES =
            List.of(TablesExtension.builder().maxCells(20_000).build());
    private static final Parser PARSER = Parser.builder()
            .extensions(TABLES)
            .maxOpenBlockParsers(DEEPEST)
            .maxInlineNesting(DEEPEST)
            .build();
    private static final HtmlRenderer RENDERER =
            HtmlRenderer.builder().extensions(TABLES).escapeHtml(true).build();
    private static final Safelist COMMENT = Safelist.basic()
            .addEnforcedAttribute("a", "rel", "nofollow ugc")
            .addProtocols("a", "href", "#")
            .addAttributes("ol", "start")
            .addTags("hr", "table", "thead", "tbody", "tr")
            .addAttributes("th", "align")
            .addAttributes("td", "align")
            .preserveRelativeLinks(true);
    private static final Safelist ENTRY = new Safelist(COMMENT)
            .addTags("h1", "h2", "h3", "h4", "h5", "h6")
            .addAttributes("img", "src", "alt", "title")
            .addProtocols("img", "src", "http", "https");

    private Markdown() {}

    public static String entry(String text) {
        return clean(html(text), ENTRY);
    }

    /** Headings become bold paragraphs, and images become links. */
    public static String comment(String text) {
        Document html = Jsoup.parseBodyFragment(html(text));
        html.outputSettings().prettyPrint(false);
        html.select("h1, h2, h3, h4, h5, h6").tagName("strong").wrap("<p></p>");
        for (Element image : html.select("img")) {
            String address = image.attr("src");
            Element link = new Element(image.closest("a") == null ? "a" : "span").attr("href", address);
            image.replaceWith(link.text("Image: " + (image.attr("alt").isBlank() ? address : image.attr("alt"))));
        }
        return clean(html.body().html(), COMMENT);
    }

    /** The start of the first paragraph, as plain text. */
    public static String excerpt(String text) {
        Element html = Jsoup.parse(html(start(text, EXCERPT_SOURCE))).body();
        String first = html.select("p").eachText().stream().findFirst().orElseGet(html::text);
        String cut = start(first, EXCERPT_LENGTH);
        return cut.equals(first) ? first : cut.replaceFirst("\\s+\\S{0,30}$", "") + "…";
    }

    private static String start(String text, int length) {
        return text.substring(0, text.offsetByCodePoints(0, Math.min(length, text.codePointCount(0, text.length()))));
    }

    private static String clean(String html, Safelist allowed) {
        return Jsoup.clean(html, BASE, allowed, new Document.OutputSettings().prettyPrint(false));
    }

    private static String html(String text) {
        CharBuffer html = CharBuffer.allocate(MOST_GROWTH * (text.length() + 500));
        try {
            RENDERER.render(PARSER.parse(text), html);
            return html.flip().toString();
        } catch (BufferOverflowException | IllegalArgumentException tooLarge) {
            return new Element("pre").text(text).outerHtml();
        }
    }
}
