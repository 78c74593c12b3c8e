package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.spi.Lookup;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.ReadAheadBuffer;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hints for a snapshot's next read, which count only if that misses the cache. What they have brought is kept here too,
 * since a full cache may turn it away before it is read.
 */
final class MissHints implements ReadAhead {
    private List<Range> expected = List.of();
    private @Nullable Range followed;
    private @Nullable Lookup lookup;
    private @Nullable ReadAheadBuffer brought;

    @Override
    public void expect(List<Range> ranges) {
        expected = ranges;
    }

    @Override
    public void expect(Range range, Lookup rowsNamed) {
        followed = range;
        lookup = rowsNamed;
    }

    /** The rows must be from a table that the snapshot's overlay fits. */
    void keep(ReadAheadBuffer rows) {
        brought = rows;
    }

    /** The rows of each range; null unless all have been brought. */
    @Nullable
    List<List<Row>> answer(List<Range> ranges) {
        List<List<Row>> found = new ArrayList<>(ranges.size());
        for (Range range : ranges) {
            List<Row> rows = brought == null ? null : brought.scan(range);
            if (rows == null) {
                return null;
            }
            found.add(rows);
        }
        return found;
    }

    void clear() {
        expected = List.of();
        followed = null;
    }

    /** Passes on those that bear on what was missed, which is a part of what was asked, and that the cache cannot answer. */
    void passOn(List<Range> missed, RowCache cache, ReadAhead table) {
        table.expect(expected.stream().filter(range -> !cache.knows(range)).toList());
        for (Range range : missed) {
            if (followed != null && lookup != null && !range.isOneKey() && followed.encloses(range)) {
                table.expect(range, lookup);
            }
        }
    }
}
