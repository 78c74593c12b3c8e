package dev.kindred.internal.work;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Transaction;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The waiting locks of one {@link UnitOfWork}. It locks entities as they are now; the session checks its own instances. */
public final class LockedEntities {
    private final UnitOfWork work;
    private final References stored;

    /** Whether each is held exclusively, by reference. */
    private final Map<Key, Boolean> held = new HashMap<>();

    /** Those that the application has locked itself or refreshed, and so has seen as they are. */
    private final Set<Key> seen = new HashSet<>();

    LockedEntities(UnitOfWork work, References stored) {
        this.work = work;
        this.stored = stored;
    }

    public boolean holds(Key reference, LockRequest request) {
        Boolean exclusive = held.get(reference);
        return exclusive != null && (exclusive || !request.exclusive());
    }

    void noteSeen(Key reference) {
        if (held.containsKey(reference)) {
            seen.add(reference);
        }
    }

    /** Locks entities, which need not exist, and gives the references of those that were skipped. */
    public Set<Key> lock(Collection<Key> references, LockRequest request) {
        references.forEach(this::noteSeen);
        return lock(references, request, true);
    }

    /** Locks an entity that a statement is about to change without showing it to the application. */
    public void lockToChange(Key reference) {
        lock(List.of(reference), LockRequest.EXCLUSIVE, false);
    }

    private Set<Key> lock(Collection<Key> references, LockRequest request, boolean shown) {
        List<Key> wanted = references.stream()
                .filter(reference -> !holds(reference, request))
                .toList();
        if (wanted.isEmpty()) {
            return Set.of();
        }
        if (stored.areKeys(wanted)) {
            work.transaction().lockAll(wanted, request.refreshing());
            stored.noteNewSnapshot(List.of());
            wanted.forEach(key -> note(key, key, request, shown));
        } else {
            // Where such an entity lies is only sure once it is locked there.
            lockFound(
                    request,
                    eligible -> stored.keysOf(wanted).entrySet().stream()
                            .filter(each -> each.getValue() != null && eligible.test(each.getValue()))
                            .map(Map.Entry::getKey)
                            .toList(),
                    found -> found,
                    shown);
        }
        return !request.skipsLocked()
                ? Set.of()
                : wanted.stream()
                        .filter(reference -> !holds(reference, request))
                        .collect(Collectors.toSet());
    }

    /** As {@link Transaction#lockFound}, whose test takes whole keys, for a search that tells what to lock by reference. */
    public <T> T lockFound(
            LockRequest request, Function<Predicate<Key>, T> search, Function<T, Collection<Key>> references) {
        return lockFound(request, search, references, true);
    }

    /** Like {@link #lockFound}, for a statement that changes what it finds without showing it to the application. */
    public <T> T lockToChange(
            LockRequest request, Function<Predicate<Key>, T> search, Function<T, Collection<Key>> references) {
        return lockFound(request, search, references, false);
    }

    /** Throws a conflict if another transaction has changed that part of a locked entity since the application read it. */
    public void requireSeen(Key reference, Function<Entity, @Nullable Object> part) {
        Key key = seen.contains(reference) ? null : stored.keyOf(reference);
        if (key != null && work.transaction().guards().hasMissedChange(key, part)) {
            throw new ConflictException(key);
        }
    }

    private <T> T lockFound(
            LockRequest request,
            Function<Predicate<Key>, T> search,
            Function<T, Collection<Key>> references,
            boolean shown) {
        Transaction transaction = work.transaction();
        Map<Key, Key> keys = new HashMap<>();
        T result = transaction.lockFound(
                request.refreshing(),
                eligible -> {
                    stored.noteNewSnapshot(keys.values());
                    return search.apply(eligible);
                },
                found -> {
                    keys.clear();
                    keys.putAll(stored.keysOf(references.apply(found)));
                    keys.values().removeIf(Objects::isNull);
                    return keys.values();
                });
        keys.forEach((reference, key) -> note(reference, key, request, shown));
        return result;
    }

    private void note(Key reference, Key key, LockRequest request, boolean shown) {
        if (work.transaction().holdsLock(key) || work.settings().mode().needsAncestorInTransactions()) {
            held.merge(reference, request.exclusive(), Boolean::logicalOr);
            if (shown) {
                seen.add(reference);
            }
        }
    }
}
