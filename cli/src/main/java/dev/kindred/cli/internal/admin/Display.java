package dev.kindred.cli.internal.admin;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.Tagged;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values, sizes and times as people read them. */
public final class Display {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

    private Display() {}

    /** The whole value: as plain text if it has such a form, and else as in an export. */
    public static String value(@Nullable Object value) {
        Object plain = value instanceof Tagged tagged ? tagged.value() : value;
        ScalarType type = ScalarType.of(plain);
        return type == null || plain == null ? EntityJson.formatValue(plain) : type.format(plain);
    }

    /** The start of a value, on one line. */
    public static String brief(@Nullable Object value, int length) {
        String text = sketch(value, length + 1);
        return oneLine(
                text.codePointCount(0, text.length()) <= length
                        ? text
                        : text.substring(0, text.offsetByCodePoints(0, length - 1)) + "…");
    }

    /** The start of a value that SQL gave, on one line. */
    public static String cell(@Nullable Object value, int length) {
        String text = String.valueOf(value);
        return text.length() <= length ? oneLine(text) : brief(text, length);
    }

    private static String sketch(@Nullable Object value, int length) {
        if (value instanceof Bytes bytes) {
            return "(" + bytes(bytes.length()) + ")";
        }
        if (value instanceof List<?> list) {
            return list.stream()
                    .limit(length)
                    .map(element -> sketch(element, length))
                    .collect(joining(", ", "[", "]"));
        }
        if (value instanceof EmbeddedEntity embedded) {
            return embedded.properties().entrySet().stream()
                    .limit(length)
                    .map(entry -> entry.getKey() + ": " + sketch(entry.getValue(), length))
                    .collect(joining(", ", "{", "}"));
        }
        String text = value instanceof Tagged tagged ? sketch(tagged.value(), length) : value(value);
        return text.substring(0, Math.min(text.length(), 2 * length));
    }

    /** Text that cannot steer a terminal. */
    public static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll(found -> switch (found.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\u%04x".formatted((int) found.group().charAt(0));
        });
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String millis(Duration time) {
        return number(time.toMillis()) + " ms";
    }

    public static String entities(long count) {
        return number(count) + (count == 1 ? " entity" : " entities");
    }

    public static String bytes(long bytes) {
        int unit = Math.min(4, (Long.toString(bytes).length() - 1) / 3);
        return unit == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %cB", bytes / Math.pow(1_000, unit), " kMGT".charAt(unit));
    }

    /** The day in UTC, or nothing for null. */
    public static String day(@Nullable Instant time) {
        return time == null ? "" : LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }

    /** What there is to say of an index beside its state. */
    public static String note(IndexStatus status) {
        if (status.problem() != null) {
            return status.problem();
        }
        return status.state() == IndexStatus.State.BUILDING
                ? entities(status.entitiesDone()) + " done"
                : status.enforces() ? "enforces a constraint" : "";
    }

    /** What went wrong with a file or a stream. */
    public static String problem(IOException e) {
        if (e instanceof CharacterCodingException) {
            return "The input is not UTF-8 text. Save it as that.";
        }
        if (e instanceof NoSuchFileException) {
            return "There is no file or directory " + e.getMessage() + ".";
        }
        return e instanceof AccessDeniedException
                ? "This user may not use " + e.getMessage() + "."
                : "Reading or writing failed: " + e.getMessage() + ".";
    }
}
