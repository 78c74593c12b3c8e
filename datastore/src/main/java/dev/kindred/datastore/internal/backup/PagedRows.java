package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The rows under a prefix, read a page at a time. */
public final class PagedRows implements Iterator<Row> {
    private final Snapshot snapshot;
    private @Nullable Range rest;
    private Iterator<Row> page = Collections.emptyIterator();

    public PagedRows(Snapshot snapshot, byte[] prefix, int pageSize) {
        this.snapshot = snapshot;
        this.rest = Range.prefixed(prefix).first(pageSize);
    }

    @Override
    public boolean hasNext() {
        if (!page.hasNext() && rest != null) {
            List<Row> rows = snapshot.scan(rest);
            page = rows.iterator();
            rest = rows.size() < rest.limit()
                    ? null
                    : rest.atLeast(ByteArrays.next(rows.get(rows.size() - 1).key()));
        }
        return page.hasNext();
    }

    @Override
    public Row next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return page.next();
    }
}
