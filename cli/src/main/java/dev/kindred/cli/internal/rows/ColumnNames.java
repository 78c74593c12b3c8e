package dev.kindred.cli.internal.rows;

import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares the names of columns and properties as people do. */
final class ColumnNames {
    private static final Pattern IGNORED = Pattern.compile("(?U)\\s|(?<=[^_])[_-](?=[^_])");

    private ColumnNames() {}

    /** The same for "First Name", "first_name" and "firstName". */
    static String fold(String name) {
        return IGNORED.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    /** The one of {@code known} that is meant by {@code name}, or else null. */
    static @Nullable String among(Collection<String> known, String name) {
        if (known.contains(name)) {
            return name;
        }
        String folded = fold(name);
        List<String> alike =
                known.stream().filter(each -> fold(each).equals(folded)).toList();
        if (alike.size() > 1) {
            throw new IllegalArgumentException("'" + name + "' may be any of " + alike + ". Spell it as one of them.");
        }
        return alike.isEmpty() ? null : alike.get(0);
    }
}
