package dev.kindred.datastore.internal.check;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.spi.Range;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts rows by the index, or the kind's locators, that they lie in. A count spares the way back from each row to its
 * entity, which would read an entity once for each of its indexes.
 */
final class RowCounts {
    private static final int PAGE = 2_000;

    private final Map<ByteBuffer, Long> counts = new HashMap<>();

    void add(byte[] row) {
        ByteReader in = new ByteReader(row);
        in.smallVarint();
        in.next();
        in.smallVarint();
        counts.merge(ByteBuffer.wrap(Arrays.copyOf(row, in.position())), 1L, Long::sum);
    }

    /** Whether a section holds no rows but those that were counted. */
    boolean coversAll(Range section, View view) {
        Long counted = counts.get(ByteBuffer.wrap(section.from()));
        if (counted == null) {
            return false;
        }
        long[] stored = {0};
        view.forEachPage(section, PAGE, page -> stored[0] += page.size());
        return stored[0] == counted;
    }
}
