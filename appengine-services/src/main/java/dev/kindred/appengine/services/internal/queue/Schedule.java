package dev.kindred.appengine.services.internal.queue;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.Predicate;

/** When a cron job runs. */
sealed interface Schedule {
    /** The first time after a run has ended. */
    Instant after(Instant end);

    /** "every 5 minutes", counted from the end of each run. */
    record Pause(Duration length) implements Schedule {
        @Override
        public Instant after(Instant end) {
            return end.plus(length).truncatedTo(ChronoUnit.MINUTES);
        }
    }

    /** "every 2 hours from 10:00 to 14:00". The window may pass midnight, and each day's counts from its own start. */
    record Window(Duration step, LocalTime from, LocalTime to, ZoneId zone) implements Schedule {
        @Override
        public Instant after(Instant end) {
            for (LocalDate day = LocalDate.ofInstant(end, zone).minusDays(1); ; day = day.plusDays(1)) {
                Instant opens = at(day, from);
                if (opens.isAfter(end)) {
                    return opens;
                }
                Instant next = opens.plus(
                        step.multipliedBy(Duration.between(opens, end).dividedBy(step) + 1));
                Instant closes = at(to.isBefore(from) ? day.plusDays(1) : day, to);
                if (!next.isAfter(closes) && next.isBefore(at(day.plusDays(1), from))) {
                    return next;
                }
            }
        }

        /** A time that the clocks skip counts as the moment at which they do. */
        private Instant at(LocalDate day, LocalTime time) {
            ZoneOffsetTransition change = zone.getRules().getTransition(day.atTime(time));
            return change != null && change.isGap()
                    ? change.getInstant()
                    : day.atTime(time).atZone(zone).toInstant();
        }
    }

    /** "1st,3rd monday of month 09:00". A time that the clocks skip is left out, and one that they repeat counts once. */
    record Calendar(Predicate<LocalDate> days, LocalTime time, ZoneId zone) implements Schedule {
        /** A fifth Monday of February can be 40 years away. */
        private static final int MOST_YEARS = 41;

        @Override
        public Instant after(Instant end) {
            LocalDate today = LocalDate.ofInstant(end, zone);
            return today.datesUntil(today.plusYears(MOST_YEARS))
                    .filter(days)
                    .map(day -> day.atTime(time).atZone(zone))
                    .filter(candidate -> candidate.toLocalTime().equals(time))
                    .map(ZonedDateTime::toInstant)
                    .filter(end::isBefore)
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("the schedule names no day that exists"));
        }
    }
}
