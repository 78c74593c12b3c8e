package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.View;

/** Something that was read under one key, and that a commit can read again to see whether it has changed. */
public interface AncestorRead {
    Key ancestor();

    /** Whether the ancestor's own entity was among what could have been read. */
    boolean includesAncestor();

    boolean isSameIn(View later);
}
