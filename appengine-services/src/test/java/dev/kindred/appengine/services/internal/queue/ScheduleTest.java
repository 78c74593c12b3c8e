package dev.kindred.appengine.services.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueRetryParameters;
import com.google.appengine.repackaged.com.google.cron.GrocTimeSpecification;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final List<String> SCHEDULES = List.of(
            "every 1 minutes",
            "every 5 mins",
            "every 36 hours",
            "every  2\thours synchronized",
            "every 15 minutes synchronized",
            "every 7 minutes from 10:00 to 14:00",
            "every 2 hours from 22:30 to 3:00",
            "every 5 hours from 00:00 to 23:59",
            "every day 00:00",
            "every day 2:30",
            "every monday 09:00",
            "every mon, wed,friday 17:05",
            "2nd,third mon,wed,thu of march 17:00",
            "1st monday of sep,oct,nov 17:00",
            "1 of jan,april,july,oct 00:00",
            "1,15,31 of month 07:00",
            "29 of feb 12:00",
            "fifth sun 23:59",
            "first day of month 05:00",
            "every day of may 05:00",
            "1 of quarter 04:00",
            "2nd tue of 2nd,3rd month of quarter 04:00");

    @Test
    void timesAreThoseOfGooglesScheduler() {
        Random random = new Random(5);
        for (String text : SCHEDULES) {
            for (String name : List.of("UTC", "America/New_York", "Australia/Sydney", "Asia/Kolkata")) {
                ZoneId zone = ZoneId.of(name);
                Schedule schedule = ScheduleParser.parse(text, zone);
                GrocTimeSpecification googles = GrocTimeSpecification.create(text, TimeZone.getTimeZone(zone));
                for (int i = 0; i < 50; i++) {
                    Instant end = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(random.nextInt(100_000_000));
                    Instant next = schedule.after(end);
                    for (Instant from : List.of(end, next)) {
                        Instant expected = googles.getMatch(Date.from(from)).toInstant();
                        // Google's gives either of an hour that the clocks repeat, or both.
                        if (zone.getRules()
                                        .getValidOffsets(LocalDateTime.ofInstant(expected, zone))
                                        .size()
                                == 1) {
                            assertThat(schedule.after(from))
                                    .as("%s in %s after %s", text, zone, from)
                                    .isEqualTo(expected);
                        }
                    }
                }
            }
        }
    }

    @Test
    void aTimeThatTheClocksRepeatCountsOnce() {
        Schedule schedule = ScheduleParser.parse("every day 01:30", ZoneId.of("America/New_York"));
        Instant first = schedule.after(Instant.parse("2026-11-01T00:00:00Z"));
        assertThat(List.of(first, schedule.after(first)))
                .map(Instant::toString)
                .containsExactly("2026-11-01T05:30:00Z", "2026-11-02T06:30:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "every 0 minutes",
                "every 7 minutes synchronized",
                "every day 24:00",
                "every day",
                "15 10:00",
                "32 of month 10:00",
                "every of month 10:00",
                "1st mond 10:00",
                "1 of 4th month of quarter 10:00",
                "every 30 seconds",
                "1, of month 10:00"
            })
    void bothRefuse(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> GrocTimeSpecification.create(text));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ScheduleParser.parse(text, ZoneOffset.UTC))
                .withMessageContaining("'" + text + "'");
    }

    @Test
    void pausesAreThoseOfTheExampleInGooglesManual() {
        var rules = TaskQueueRetryParameters.newBuilder()
                .setMinBackoffSec(10)
                .setMaxBackoffSec(300)
                .setMaxDoublings(3)
                .build();
        assertThat(LongStream.of(1, 2, 3, 4, 5, 6, 7, 9_999_999)
                        .mapToObj(failures -> Retries.pause(rules, failures).toSeconds()))
                .containsExactly(10L, 20L, 40L, 80L, 160L, 240L, 300L, 300L);
        var both = rules.toBuilder().setRetryLimit(2).setAgeLimitSec(60).build();
        assertThat(List.of(
                        Retries.allow(both, 3, Duration.ofSeconds(59)),
                        Retries.allow(both, 2, Duration.ofDays(1)),
                        Retries.allow(both, 3, Duration.ofSeconds(61))))
                .containsExactly(true, true, false);
    }
}
