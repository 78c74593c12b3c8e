package dev.kindred.datastore;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a property's text is compared. Text is stored and returned as it was written; filters, sorts, indexes and unique
 * values see it {@linkplain #fold(String) folded}, and compare that by code point. */
public enum Collation {
    /** Every difference counts. */
    BINARY(""),
    /** {@code Bob} equals {@code BOB}, and {@code ß} equals {@code ss}. */
    IGNORE_CASE(".__ci__"),
    /** Also {@code José} equals {@code jose}, as by default on MySQL 8. */
    IGNORE_CASE_AND_ACCENTS(".__ai_ci__"),
    /** Also spaces at the end do not count, as on MariaDB and in MySQL's older collations. */
    IGNORE_CASE_ACCENTS_AND_PADDING(".__ai_ci_pad__"),
    /** The same, but {@code å}, {@code ä} and {@code ö} are letters after {@code z}, and {@code ü} is {@code y}. It is the default of MySQL 5, and of MariaDB before 11.6. */
    LATIN1_SWEDISH(".__latin1_swedish_ci__");

    private static final Collation[] ALL = values();

    private static final Pattern EXACT_NAMES = Pattern.compile(".*_bin2?|binary|c|posix|ucs_basic");
    private static final Pattern CASE_NAMES =
            Pattern.compile("ci|nocase|latin1_general_ci|(.*_)?(0900|uca1400(_nopad)?)_as_ci|.*_general_(.*_)?ci_as");
    private static final Pattern ACCENT_NAMES =
            Pattern.compile("ai_ci|(.*_)?(0900_ai|uca1400_nopad_ai|(general|unicode|unicode_520)_nopad)_ci");
    private static final Pattern PADDED_NAMES =
            Pattern.compile("(.*_)?(general|unicode|unicode_520|uca1400_ai)_ci|.*_general_(.*_)?ci_ai");

    private final String suffix;

    Collation(String suffix) {
        this.suffix = suffix;
    }

    /**
     * The collation for a database's name of one, such as {@code utf8mb4_general_ci}; or for {@code binary}, {@code ci} or {@code ai_ci}.
     *
     * @throws IllegalArgumentException for one that has a language's own rules
     */
    public static Collation named(String name) {
        String plain = name.strip().toLowerCase(Locale.ROOT);
        if (EXACT_NAMES.matcher(plain).matches()) {
            return BINARY;
        }
        if (CASE_NAMES.matcher(plain).matches()) {
            return IGNORE_CASE;
        }
        if (ACCENT_NAMES.matcher(plain).matches()) {
            return IGNORE_CASE_AND_ACCENTS;
        }
        if (PADDED_NAMES.matcher(plain).matches()) {
            return IGNORE_CASE_ACCENTS_AND_PADDING;
        }
        if (plain.equals("latin1_swedish_ci")) {
            return LATIN1_SWEDISH;
        }
        throw new IllegalArgumentException("Kindred has no collation '" + Values.brief(name)
                + "'. Use binary, ci to ignore case, or ai_ci to ignore accents too.");
    }

    /** The form that all equal texts share. It is part of the storage format, and the same on every JVM. */
    public String fold(String text) {
        return this == BINARY ? text : TextFolding.fold(text, this);
    }

    /** Whether texts that are equal in the other collation are equal in this one too. */
    public boolean covers(Collation other) {
        return this == LATIN1_SWEDISH ? other == this || IGNORE_CASE.covers(other) : compareTo(other) >= 0;
    }

    /** Folds one character into one, for matching by position. So {@code ß} stays a letter of its own. */
    public int fold(int codePoint) {
        return this == BINARY ? codePoint : TextFolding.fold(codePoint, this);
    }

    /** Folds a value if it is text. */
    public @Nullable Object apply(@Nullable Object value) {
        return value instanceof String text ? fold(text) : value;
    }

    /** The name under which filters, sorts and indexes see a property in this collation, whatever its own is. */
    public String column(String property) {
        return propertyOf(property) + suffix;
    }

    /** The collation in a name that {@link #column} gave. */
    public static Collation ofColumn(String column) {
        if (column.endsWith("__")) {
            for (Collation collation : ALL) {
                if (collation != BINARY && column.endsWith(collation.suffix)) {
                    return collation;
                }
            }
        }
        return BINARY;
    }

    /** The property in a name that {@link #column} gave. */
    public static String propertyOf(String column) {
        return column.substring(0, column.length() - ofColumn(column).suffix.length());
    }
}
