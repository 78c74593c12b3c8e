package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.LockRequest;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Respells the few phrases that a mode's database has and H2's parser lacks, and that no function can stand in for.
 * Quoted text and comments are passed over. It is no parser: whatever it does not know goes to H2 as it is.
 */
final class Spellings {
    private static final String QUOTED =
            "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\n]*+|/\\*.*?(?:\\*/|$)|\\$\\$.*?(?:\\$\\$|$)";
    private static final String NAME = "(?:[\\w$]++|\"[^\"]++\"|`[^`]++`)";
    private static final String UNIT = "(?:year|quarter|month|week|day|hour|minute|second)";

    private static final Pattern PHRASES = Pattern.compile("(?is)" + QUOTED + "|(?<![\\w$.])(?:"
            + "next\\s++value\\s++for\\s++(?:" + NAME + "\\.)?(?<sequence>" + NAME + ")"
            + "|(?<share>for\\s++share|lock\\s++in\\s++share\\s++mode)\\b"
            + "|(?<if>if)(?=\\s*+\\()"
            + "|(?<datediff>datediff)(?=\\s*+\\((?!\\s*+'?" + UNIT + "'?\\s*+,))"
            + "|interval\\s++(?<amount>\\?|-?[\\w.]++|\\([^()']*+\\))\\s++(?<unit>" + UNIT + ")\\b"
            + "|interval\\s*+'(?<count>-?\\d++)\\s*+(?<units>" + UNIT + ")s?')");

    private static final Pattern LOCK = Pattern.compile(
            "(?is)" + QUOTED
                    + "|\\b(?:(?<upsert>on\\s++duplicate\\s++key)|(?:for\\s++update(?:\\s++of\\s++[\\w.,\\s]+?(?=\\s++(?:nowait|skip|wait)\\b|\\s*+(?:\\)|$)))?|(?<share>for\\s++share|lock\\s++in\\s++share\\s++mode))(?<lock>)(?:\\s++(?:(?<nowait>nowait)|(?<skip>skip\\s++locked)|wait\\s++(?<seconds>\\d{1,7}(?:\\.\\d++)?)))?)");

    private Spellings() {}

    static String forH2(String sql, SqlMode mode) {
        Matcher phrases = PHRASES.matcher(sql);
        return phrases.replaceAll(unused -> Matcher.quoteReplacement(respelt(phrases, mode)));
    }

    private static String respelt(Matcher phrase, SqlMode mode) {
        if (phrase.group("sequence") != null) {
            return "nextval('" + phrase.group("sequence").replace("'", "''") + "')";
        }
        if (mode != SqlMode.H2 && phrase.group("share") != null) {
            return "for update";
        }
        if (mode == SqlMode.MYSQL && phrase.group("if") != null) {
            return "casewhen";
        }
        if (mode == SqlMode.MYSQL && phrase.group("datediff") != null) {
            return "days_between";
        }
        if (mode == SqlMode.MYSQL && phrase.group("unit") != null) {
            return interval(phrase.group("amount"), phrase.group("unit"));
        }
        return mode == SqlMode.POSTGRESQL && phrase.group("units") != null
                ? interval(phrase.group("count"), phrase.group("units"))
                : phrase.group();
    }

    private static String interval(String amount, String unit) {
        String one = switch (unit.toLowerCase(Locale.ROOT)) {
            case "week" -> "'7' day";
            case "quarter" -> "'3' month";
            default -> "'1' " + unit;
        };
        return "(interval " + one + " * cast(" + amount + " as bigint))";
    }

    /** What a statement's own words ask of its locks; null if they ask for none. H2 tells only once it has found a row. */
    static @Nullable LockRequest lockIn(String sql) {
        Matcher lock = LOCK.matcher(sql);
        while (lock.find()) {
            if (lock.group("upsert") != null || lock.group("lock") != null) {
                LockRequest request = lock.group("share") != null ? LockRequest.SHARED : LockRequest.EXCLUSIVE;
                return lock.group("skip") != null
                        ? request.skippingLocked()
                        : lock.group("nowait") != null
                                ? request.waiting(Duration.ZERO)
                                : lock.group("seconds") != null
                                        ? request.waiting(Duration.ofMillis(
                                                (long) (1000 * Double.parseDouble(lock.group("seconds")))))
                                        : request;
            }
        }
        return null;
    }
}
