package dev.kindred.blog.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How the templates write dates, excerpts and links. */
public final class Show {
    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("d MMMM yyyy", Locale.ENGLISH).withZone(ZoneId.systemDefault());
    private static final int EXCERPT_LENGTH = 280;

    private Show() {}

    public static String date(Instant instant) {
        return DATE.format(instant);
    }

    /** The first paragraph, or the start of a long one. */
    public static String excerpt(String body) {
        String first = body.strip().split("\n\n", 2)[0];
        return first.codePointCount(0, first.length()) <= EXCERPT_LENGTH
                ? first
                : first.substring(0, first.offsetByCodePoints(0, EXCERPT_LENGTH))
                                .replaceFirst("\\s+\\S{0,30}$", "") + "…";
    }

    public static String tagLink(String tag) {
        return "/?tag=" + URLEncoder.encode(tag, UTF_8);
    }

    public static String authorLink(String name) {
        return "/?author=" + URLEncoder.encode(name, UTF_8);
    }
}
