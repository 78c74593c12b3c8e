package dev.kindred.datastore.internal.sql;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
}
