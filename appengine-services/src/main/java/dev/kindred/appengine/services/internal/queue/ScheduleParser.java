package dev.kindred.appengine.services.internal.queue;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads App Engine's English-like schedules. */
final class ScheduleParser {
    private static final String TIME = "([01]?[0-9]|2[0-3]):([0-5][0-9])";
    private static final Pattern INTERVAL = Pattern.compile(
            "every ?([0-9]{1,5}) ?(hours|mins|minutes)(?:( synchronized)| from " + TIME + " to " + TIME + ")?");
    private static final Pattern CALENDAR = Pattern.compile("([a-z0-9,]+)(?: ([a-z,]+))??(?: of (.+))? " + TIME);
    private static final String OF_QUARTER = " month of quarter";
    private static final List<String> ORDINALS =
            List.of("first", "second", "third", "fourth", "fifth", "1st", "2nd", "3rd", "4th", "5th");
    private static final int WEEKS = 5;

    private final String given;

    private ScheduleParser(String given) {
        this.given = given;
    }

    static Schedule parse(String text, ZoneId zone) {
        ScheduleParser parser = new ScheduleParser(text);
        String plain =
                text.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ").replaceAll(" ?, ?", ",");
        Matcher interval = INTERVAL.matcher(plain);
        Matcher calendar = CALENDAR.matcher(plain);
        if (interval.matches()) {
            return parser.interval(interval, zone);
        }
        parser.require(calendar.matches());
        Schedule schedule = new Schedule.Calendar(
                parser.days(calendar.group(1), calendar.group(2)).and(parser.months(calendar.group(3))),
                time(calendar, 4),
                zone);
        parser.require(calendar.group(2) != null || calendar.group(3) != null);
        // Fails now for the 30th of February.
        schedule.after(Instant.now());
        return schedule;
    }

    private void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException("the schedule '" + given + "' must be like 'every 5 minutes', "
                    + "'every 2 hours from 10:00 to 14:00', 'every day 00:30' or '1st monday of jan,jul 09:00'");
        }
    }

    private static LocalTime time(Matcher matcher, int group) {
        return LocalTime.of(Integer.parseInt(matcher.group(group)), Integer.parseInt(matcher.group(group + 1)));
    }

    private Schedule interval(Matcher parts, ZoneId zone) {
        Duration step = Duration.of(
                Long.parseLong(parts.group(1)), parts.group(2).equals("hours") ? ChronoUnit.HOURS : ChronoUnit.MINUTES);
        require(!step.isZero());
        if (parts.group(3) == null) {
            return parts.group(4) == null
                    ? new Schedule.Pause(step)
                    : new Schedule.Window(step, time(parts, 4), time(parts, 6), zone);
        }
        if (Duration.ofDays(1).toMinutes() % step.toMinutes() != 0) {
            throw new IllegalArgumentException("the interval of '" + given + "' must divide a day evenly");
        }
        return new Schedule.Window(step, LocalTime.MIDNIGHT, LocalTime.of(23, 59), zone);
    }

    private Predicate<LocalDate> days(String which, @Nullable String weekdays) {
        if (weekdays == null) {
            Set<Integer> dates =
                    numbers(which, word -> word.matches("0?[1-9]|[12][0-9]|3[01]") ? Integer.parseInt(word) : 0);
            return day -> dates.contains(day.getDayOfMonth());
        }
        boolean every = which.equals("every");
        Set<Integer> ordinals = every ? Set.of() : numbers(which, ScheduleParser::ordinal);
        if (weekdays.equals("day")) {
            return day -> every || ordinals.contains(day.getDayOfMonth());
        }
        Set<Integer> named = numbers(weekdays, word -> position(DayOfWeek.values(), word));
        return day -> named.contains(day.getDayOfWeek().getValue())
                && (every || ordinals.contains((day.getDayOfMonth() - 1) / 7 + 1));
    }

    private Predicate<LocalDate> months(@Nullable String text) {
        if (text == null || text.equals("month")) {
            return day -> true;
        }
        if (text.equals("quarter") || text.endsWith(OF_QUARTER)) {
            Set<Integer> places =
                    text.equals("quarter") ? Set.of(1) : numbers(text.replace(OF_QUARTER, ""), ScheduleParser::ordinal);
            require(Collections.max(places) <= 3);
            return day -> places.contains((day.getMonthValue() - 1) % 3 + 1);
        }
        Set<Integer> named = numbers(text, word -> position(Month.values(), word));
        return day -> named.contains(day.getMonthValue());
    }

    /** @param number gives 0 for a word that it does not know */
    private Set<Integer> numbers(String list, ToIntFunction<String> number) {
        Set<Integer> numbers =
                Stream.of(list.split(",", -1)).map(number::applyAsInt).collect(Collectors.toSet());
        require(!numbers.contains(0));
        return numbers;
    }

    private static int ordinal(String word) {
        return ORDINALS.indexOf(word) % WEEKS + 1;
    }

    /** By the whole name or its first three letters. */
    private static int position(Enum<?>[] constants, String word) {
        List<String> names = Stream.of(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        return names.stream()
                        .map(name -> word.length() == 3 ? name.substring(0, 3) : name)
                        .toList()
                        .indexOf(word)
                + 1;
    }
}
