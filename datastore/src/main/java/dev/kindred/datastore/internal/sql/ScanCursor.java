package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.internal.table.TableRow;
import java.util.BitSet;
import java.util.Iterator;
import org.h2.index.Cursor;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.jspecify.annotations.Nullable;

/** Hands the rows of a scan to H2. */
class ScanCursor implements Cursor {
    private final EngineTable table;
    private final Iterator<TableRow> rows;
    private final Execution execution = Execution.current();
    private final @Nullable BitSet known;
    private final boolean claimable;
    private @Nullable EngineRow current;

    /** @param known the only columns that the rows have; null for all */
    ScanCursor(EngineTable table, Iterator<TableRow> rows, @Nullable BitSet known, boolean claimable) {
        this.claimable = claimable;
        this.known = known;
        this.table = table;
        this.rows = rows;
    }

    @Override
    public boolean next() {
        execution.session.checkCanceled();
        if (!(claimable ? execution.context.findClaimable(rows::hasNext) : rows.hasNext())) {
            current = null;
            return false;
        }
        TableRow row = rows.next();
        if (known == null) {
            execution.context.noteRead(row.entity());
        }
        current = new EngineRow(table, row, execution, known);
        return true;
    }

    @Override
    public @Nullable Row get() {
        return current;
    }

    @Override
    public @Nullable SearchRow getSearchRow() {
        return current;
    }

    @Override
    public boolean previous() {
        throw DbException.getInternalError("a scan that goes back");
    }
}
