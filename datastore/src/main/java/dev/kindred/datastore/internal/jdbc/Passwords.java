package dev.kindred.datastore.internal.jdbc;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Keeps the passwords in a URL out of messages. */
public final class Passwords {
    /** After {@code password=} and its like, and between {@code //user:} and the last {@code @} before any option. */
    private static final Pattern SECRET = Pattern.compile(
            "(?i)(?:password\\d?|pwd)=([^&]+(?:&(?![\\w.]+=)[^&]*){0,50})|//[^:/@]*:((?:(?![?&;]\\w+=).){1,500})@");

    private Passwords() {}

    /** The URL with its passwords starred out. */
    public static String hideIn(String url) {
        return SECRET.matcher(url).replaceAll(found -> java.util.regex.Matcher.quoteReplacement(starred(found, url)));
    }

    private static String starred(MatchResult found, String url) {
        int group = found.group(1) != null ? 1 : 2;
        // In the form (host=a,password=b)/c, the driver needs the closing bracket.
        boolean bracketed = group == 1 && url.lastIndexOf('(', found.start()) > url.lastIndexOf(')', found.start());
        return url.substring(found.start(), found.start(group)) + "***" + (bracketed ? ")" : "")
                + url.substring(found.end(group), found.end());
    }

    /** A driver's message about a URL, which may quote all of it or the pieces that it could not parse. */
    static String hideIn(String message, String url) {
        String hidden = message.replace(url, hideIn(url));
        for (MatchResult found : SECRET.matcher(url).results().toList()) {
            String secret = found.group(found.group(1) != null ? 1 : 2);
            for (String piece : secret.split("[;,)@/?:#&]+", -1)) {
                hidden = piece.length() < 3 ? hidden : hidden.replace(piece, "***");
            }
        }
        return hidden;
    }
}
