package dev.kindred.datastore;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Another transaction changed what this one read. Nothing was committed, and the work can be run again. */
public final class ConflictException extends DatastoreException {
    private static final long serialVersionUID = 1;

    private final Key key;

    private final transient @Nullable Footprint footprint;

    /** What the transaction had read and written. An incomplete key stands for a query of its kind, under its parent. */
    public record Footprint(Set<Key> read, Set<Key> written) {}

    public ConflictException(Key key) {
        this(key, null);
    }

    public ConflictException(Key key, @Nullable Footprint footprint) {
        super("Another transaction changed "
                + (key.isComplete() ? key + " or something under it" : "the results of a query for " + key.kind())
                + ", so nothing was committed. Run the work again; transact does that for you.");
        this.key = key;
        this.footprint = footprint;
    }

    public Footprint footprint() {
        return footprint == null ? new Footprint(Set.of(), Set.of()) : footprint;
    }

    /** The entity that changed, or the ancestor of the query whose result did; an incomplete key of its kind if it had none. */
    public Key key() {
        return key;
    }
}
