package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.commit.GroupVersion;
import dev.kindred.datastore.internal.commit.Write;
import dev.kindred.datastore.internal.policy.StrictPolicy;
import dev.kindred.datastore.internal.query.RepeatableRead;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A transaction as App Engine runs it: over a bounded number of entity groups, each seen as it was when first touched
 * and without the transaction's own writes. Any other commit to one of them is a conflict.
 */
final class StrictTransaction extends EngineTransaction {

    private final int groupLimit;

    private boolean attaching;
    private int attached;
    /** Set once the groups could not be brought to one point in time. Only a rollback is left then. */
    private @Nullable RuntimeException failure;

    StrictTransaction(TransactionManager transactions, List<Option> options) {
        super(transactions, transactions.context.policy, options);
        this.groupLimit = options.contains(Option.CROSS_GROUP) ? Mode.STRICT.groupsPerTransaction() : 1;
    }

    @Override
    boolean seesOwnWrites() {
        return false;
    }

    @Override
    void admit(Query query) {
        if (query.ancestor() == null) {
            throw new IllegalArgumentException(
                    "In strict mode a query in a transaction needs an ancestor. Give it one, or run it outside the transaction.");
        }
        super.admit(query);
    }

    @Override
    public Key attach(Entity entity) {
        attaching = true;
        try {
            Key key = put(entity);
            attached++;
            return key;
        } finally {
            attaching = false;
        }
    }

    @Override
    void touch(Collection<Key> keys) {
        checkNotFailed();
        if (attaching) {
            return;
        }
        List<Key> added = keys.stream()
                .map(Key::root)
                .filter(root -> !reads.groups().contains(root))
                .distinct()
                .toList();
        if (reads.groups().size() + added.size() > groupLimit) {
            throw new IllegalArgumentException(
                    "In strict mode a transaction touches 1 entity group, or %d if it is cross-group, and %s would be number %d. %s"
                            .formatted(
                                    Mode.STRICT.groupsPerTransaction(),
                                    added.get(groupLimit - reads.groups().size()),
                                    groupLimit + 1,
                                    groupLimit == 1
                                            ? "Begin it as cross-group (XG)."
                                            : "Split it, or give the entities a common parent."));
        }
        if (!added.isEmpty()) {
            try {
                catchUp(added);
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
        }
    }

    /** A view of the present serves the earlier groups as well, since the work is void if they have changed. */
    private void catchUp(List<Key> added) {
        View earlier = view;
        boolean isRead = views.isRead();
        if (isRead) {
            views.retire(earlier);
        } else {
            earlier.close();
        }
        view = context.catalogs.view();
        reads.extendGroups(view, added);
        if (isRead && GroupVersion.read(earlier, added).equals(GroupVersion.read(view, added))) {
            // Each view may hold a connection.
            view.close();
            view = views.resumeLast();
        }
    }

    @Override
    public Map<Key, Key> locateAll(Collection<Key> ids) {
        // Touching a group moves the view on, and an entity may have moved by then.
        touch(super.locateAll(ids).values());
        return super.locateAll(ids);
    }

    /** The group's version covers the read. */
    @Override
    void guard(RepeatableRead read) {}

    /** App Engine has no lock that waits. */
    @Override
    public Map<Key, Entity> lockAll(Collection<Key> keys, LockRequest request) {
        keys.forEach(this::lock);
        return getAll(keys);
    }

    @Override
    public <T> T lockFound(LockRequest request, Function<Predicate<Key>, T> search, Function<T, Collection<Key>> keys) {
        T found = search.apply(key -> true);
        keys.apply(found).forEach(this::lock);
        return found;
    }

    @Override
    public void prepareRetry(ConflictException lost, int losses) {}

    @Override
    Optional<ConflictException> tryCommit() {
        commit();
        return Optional.empty();
    }

    @Override
    void admitCommit() {
        checkNotFailed();
        StrictPolicy.admitCommit(
                writes.all().size() - attached,
                writes.all().stream().map(Write::entity).filter(Objects::nonNull));
    }

    private void checkNotFailed() {
        if (failure != null) {
            throw failure;
        }
    }
}
