package dev.kindred;

import dev.kindred.datastore.Revision;
import dev.kindred.internal.hibernate.load.PastInstances;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The committed revisions of one entity whose class has {@link dev.kindred.annotations.History}. A revision holds what
 * the entity itself stores: its basic values, embeddables, element collections and references.
 */
public final class EntityHistory<T> {
    private final Class<T> type;
    private final PastInstances past;

    private EntityHistory(Class<T> type, PastInstances past) {
        this.type = type;
        this.past = past;
    }

    /** The entity need not exist any more. */
    public static <T> EntityHistory<T> of(EntityManager manager, Class<T> type, Object id) {
        return new EntityHistory<>(type, new PastInstances(manager, type, id));
    }

    /** Up to {@code count} revisions, newest first. */
    public List<Revision> newest(int count) {
        return past.revisions().newest(count);
    }

    /** Up to {@code count} revisions with lower numbers than {@code number}, newest first. */
    public List<Revision> before(long number, int count) {
        return past.revisions().before(number, count);
    }

    /**
     * The entity as a revision has it; empty if that is not kept, or is a deletion. The instance is detached. Its eager
     * relations lead to the present state of their targets, and its lazy ones are not loaded.
     */
    public Optional<T> get(long number) {
        return instanceIn(past.revisions().get(number));
    }

    /** Like {@link #get}, for the revision that was current at a time. */
    public Optional<T> asOf(Instant time) {
        return instanceIn(past.revisions().asOf(time));
    }

    private Optional<T> instanceIn(Optional<Revision> revision) {
        return revision.map(Revision::entity).map(past::instanceOf).map(type::cast);
    }

    /**
     * Writes a revision back in the current transaction, even after a deletion, and returns the managed instance. Its
     * {@code @Version} goes up. As with a bulk update, no callback or validation runs.
     *
     * @throws IllegalArgumentException if there is no such revision, or it is a deletion
     */
    public T restore(long number) {
        return type.cast(past.restore(number));
    }

    /** Deletes every revision, and leaves the entity. */
    public void erase() {
        past.revisions().erase();
    }
}
