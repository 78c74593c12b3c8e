package dev.kindred.datastore.spi;

import java.util.List;

/** Takes hints of what a snapshot will be asked next, to spare round trips. A hint never changes an answer. */
public interface ReadAhead {
    /** Has the next round trip bring these forward ranges along. */
    void expect(List<Range> ranges);

    /** Has the next scan, if it is of this very range, bring along the rows that its rows name. */
    void expect(Range range, Lookup lookup);
}
