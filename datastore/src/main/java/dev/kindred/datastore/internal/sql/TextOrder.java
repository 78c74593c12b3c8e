package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Values;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.h2.value.CompareMode;

/**
 * Compares text as the datastore's indexes and JPQL do. H2 has one type that ignores case, and does not tell which column a
 * value comes from, so that type has one collation in a database: the one that most of its columns have.
 */
final class TextOrder extends CompareMode {
    private static final int SHORT_PATTERN = 2;
    private static final int CALLS_BETWEEN_CHECKS = 1 << 14;

    private final Collation ignoring;

    TextOrder(List<EntityTable> tables) {
        this(tables.stream()
                .flatMap(table -> table.columns().stream())
                .map(column -> column.type().collation())
                .filter(collation -> collation != Collation.BINARY)
                .collect(Collectors.groupingBy(collation -> collation, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Collation, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(Collation.IGNORE_CASE));
    }

    /** Without a name, LIKE would take shortcuts that know only of case, and would never call {@link #equalsChars}. */
    private TextOrder(Collation ignoring) {
        super(ignoring.name(), 0);
        this.ignoring = ignoring;
    }

    /** Refuses a column that would compare in another way than it says. */
    void check(EntityTable table, TableColumn column) {
        Collation own = column.type().collation();
        if (own != Collation.BINARY && own != ignoring) {
            throw SqlErrors.unsupported(
                    "SQL cannot use %s.%s, which has the collation %s, while other columns have %s. Give them all one collation, or use JPQL."
                            .formatted(table, column.name(), own, ignoring));
        }
    }

    @Override
    public int compareString(String a, String b, boolean ignoreCase) {
        return ignoreCase ? Values.compareText(ignoring.fold(a), ignoring.fold(b)) : Values.compareText(a, b);
    }

    @Override
    public boolean equalsChars(String a, int inA, String b, int inB, boolean ignoreCase) {
        // A LIKE tries every way to spread the text over its percent signs, which for many of them never ends.
        if (inA > SHORT_PATTERN && ThreadLocalRandom.current().nextInt(CALLS_BETWEEN_CHECKS) == 0) {
            Execution.checkTime();
        }
        return ignoreCase
                ? ignoring.fold(a.charAt(inA)) == ignoring.fold(b.charAt(inB))
                : a.charAt(inA) == b.charAt(inB);
    }
}
