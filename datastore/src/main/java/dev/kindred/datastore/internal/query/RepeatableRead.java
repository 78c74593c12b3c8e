package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.View;
import org.jspecify.annotations.Nullable;

/** Something that was read, and that a commit can read again to see whether it has changed. */
public interface RepeatableRead {
    /** What it was read under; null for a query without an ancestor. */
    @Nullable
    Key ancestor();

    /** Whether the ancestor's own entity was among what could have been read. */
    boolean includesAncestor();

    /** Null if it is no query. */
    @Nullable
    Query query();

    boolean isSameIn(View later);
}
