package dev.kindred.datastore.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Refuses a name that was meant as a setting and is none. Settings arrive among other programs' properties, so a name is
 * taken for Kindred's if it has Kindred's prefix, or is within a slip of the hand of a setting. System properties and
 * the environment also hold names with that prefix that are no settings, so there only a slip counts.
 */
public final class SettingNames {
    /** Those of all modules, since one map of properties may be given to each. */
    public static final List<String> ALL = List.of(
            "kindred.url",
            "kindred.user",
            "kindred.password",
            "kindred.table",
            "kindred.connections",
            "kindred.network_timeout_seconds",
            "kindred.journal",
            "kindred.background_writes",
            "kindred.sync",
            "kindred.attempts",
            "kindred.isolation",
            "kindred.lock_timeout_seconds",
            "kindred.max_rows_in_memory",
            "kindred.query_megabytes",
            "kindred.spill_megabytes",
            "kindred.spill_directory",
            "kindred.strict",
            "kindred.firestore_mode",
            "kindred.require_indexes",
            "kindred.indexes",
            "kindred.scattered_ids",
            "kindred.move_data",
            "kindred.tables",
            "kindred.import_anyway",
            "kindred.collation",
            "kindred.tenants",
            "kindred.sql_mode",
            "kindred.sweep_seconds",
            "kindred.cache",
            "kindred.cache_megabytes",
            "kindred.cache_staleness_millis",
            "kindred.cache_lease_millis",
            "kindred.application_id",
            "kindred.application_url",
            "kindred.memcache",
            "kindred.queues",
            "kindred.cron",
            "kindred.task_lease_millis",
            "kindred.user_header",
            "kindred.proxy_addresses",
            "kindred.admins",
            "kindred.login_url",
            "kindred.logout_url",
            "kindred.smtp");

    private static final Pattern PREFIXED = Pattern.compile("(?is)\\s*((hibernate|spring)\\.)?kindred[._-].*");
    private static final Pattern SEPARATORS = Pattern.compile("[^a-z0-9]");
    private static final int LONGEST = 80;

    /** Up to this many letters, two slips may well be another word. */
    private static final int SHORT = "kindredtable".length();

    private SettingNames() {}

    /**
     * Throws if a name that is not among the {@code known} was meant as one of them.
     *
     * @param ambient whether it is a system property or an environment variable
     * @param isSet whether a known setting has a value, in which case nothing ambient is missed
     */
    public static void check(String name, boolean ambient, Collection<String> known, Predicate<String> isSet) {
        String letters = letters(name);
        boolean foreign =
                !isPrefixed(name) && distance(letters.substring(0, Math.min(letters.length(), 7)), "kindred") > 2;
        if (foreign || known.contains(name)) {
            return;
        }
        String nearest = known.stream()
                .min(Comparator.comparingInt(setting -> distance(letters, letters(setting))))
                .orElseThrow();
        boolean slip = distance(letters, letters(nearest)) <= (letters(nearest).length() <= SHORT ? 1 : 2);
        if (ambient ? slip && !isSet.test(nearest) : slip || isPrefixed(name)) {
            throw new IllegalArgumentException(
                    "'%s' is not a setting of Kindred. The nearest is %s. Correct it or remove it."
                            .formatted(name, nearest));
        }
    }

    private static boolean isPrefixed(String name) {
        return PREFIXED.matcher(name).matches();
    }

    private static String letters(String name) {
        String start = name.substring(0, Math.min(name.length(), LONGEST));
        return SEPARATORS.matcher(start.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** The edit distance, in which swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], 1 + edits[i - 2][j - 2]);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
