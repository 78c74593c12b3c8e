package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Values;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import java.util.List;
import org.h2.value.CompareMode;

/**
 * Compares text as the datastore's indexes and JPQL do. H2 has one type that ignores case, and does not tell which column a
 * value comes from, so that type has one collation in a database: the one of its columns that ignores most.
 */
final class TextOrder extends CompareMode {
    private final Collation ignoring;

    TextOrder(List<EntityTable> tables) {
        this(tables.stream()
                .flatMap(table -> table.columns().stream())
                .anyMatch(column -> column.type().collation() == Collation.IGNORE_CASE_AND_ACCENTS));
    }

    /** Without a name, LIKE would take shortcuts that know only of case. */
    private TextOrder(boolean accents) {
        super(accents ? "ai_ci" : null, 0);
        this.ignoring = accents ? Collation.IGNORE_CASE_AND_ACCENTS : Collation.IGNORE_CASE;
    }

    /** Refuses a column that would compare in another way than it says. */
    void check(EntityTable table, TableColumn column) {
        Collation own = column.type().collation();
        if (own != Collation.BINARY && own != ignoring) {
            throw SqlErrors.unsupported(
                    "SQL cannot use %s.%s, which ignores case but not accents, while other columns ignore both. Give them all one collation, or use JPQL."
                            .formatted(table, column.name()));
        }
    }

    @Override
    public int compareString(String a, String b, boolean ignoreCase) {
        return ignoreCase ? Values.compareText(ignoring.fold(a), ignoring.fold(b)) : Values.compareText(a, b);
    }

    @Override
    public boolean equalsChars(String a, int inA, String b, int inB, boolean ignoreCase) {
        return ignoreCase
                ? ignoring.fold(a.charAt(inA)) == ignoring.fold(b.charAt(inB))
                : a.charAt(inA) == b.charAt(inB);
    }
}
