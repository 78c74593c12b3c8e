package dev.kindred.cli.internal.rows;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notices a column of the day numbers that a spreadsheet saves for dates that have lost their format, and reads them. */
final class DateSerials {
    private static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);
    private static final int SECONDS_PER_DAY = 86_400;

    /** Spreadsheets disagree about the days before, since Excel takes 1900 for a leap year. */
    private static final long FIRST = serial(LocalDate.of(1900, 3, 1));

    private static final long LAST = serial(LocalDate.of(9999, 12, 31));
    private static final Pattern WORD_START = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|[\\s_.-]+");
    private static final Pattern NAME_OF_DATES =
            Pattern.compile("(.* )?((birth|start|end|due|order|hire)?date|\\p{L}*datum|fecha)( .*)?"
                    + "|(.* )?(day|birthday|dob|born|since|until|when|deadline|datetime|timestamp|created|updated|modified|joined|hired|expires|expiry)"
                    + "|.* (at|on)|due|start|end|at|on|d|dt|ts");

    private double least = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;
    private long firstLine;
    private String first = "";

    private static long serial(LocalDate day) {
        return ChronoUnit.DAYS.between(DAY_ZERO, day);
    }

    /** The time that a value stands for, to the second; or null if it is no day number. */
    static @Nullable LocalDateTime time(@Nullable Object value) {
        return value instanceof Number days && days.doubleValue() >= FIRST && days.doubleValue() <= LAST
                ? DAY_ZERO.atStartOfDay().plusSeconds(Math.round(days.doubleValue() * SECONDS_PER_DAY))
                : null;
    }

    void add(Number number, long line) {
        if (firstLine == 0) {
            firstLine = line;
            first = number.toString();
        }
        least = Math.min(least, number.doubleValue());
        greatest = Math.max(greatest, number.doubleValue());
    }

    /** Refuses such numbers under a name for dates. Under another, they may well be salaries or postal codes. */
    void check(String column, List<String> notes) {
        String words = WORD_START.matcher(column).replaceAll(" ").toLowerCase(Locale.ROOT);
        String advice =
                "give --date-format excel --types '%s=%s'".formatted(column, first.contains(".") ? "datetime" : "date");
        if (liesBetween(words.length() > 2 ? 1910 : 1990, 2100)
                && NAME_OF_DATES.matcher(words).matches()) {
            throw RowSource.error(
                    firstLine,
                    "'%s' in column '%s' may be a spreadsheet's number for a date. If so, %s; or keep the numbers with --types '%s=%s'."
                            .formatted(first, column, advice, column, first.contains(".") ? "double" : "integer"));
        }
        if (liesBetween(1990, 2040)) {
            notes.add(
                    "Column '%s' is read as numbers. If they are a spreadsheet's dates, %s.".formatted(column, advice));
        }
    }

    private boolean liesBetween(int firstYear, int endYear) {
        return firstLine > 0
                && least >= serial(LocalDate.of(firstYear, 1, 1))
                && greatest < serial(LocalDate.of(endYear, 1, 1));
    }
}
