package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.DeleteOption;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives waiting changes their keys, and hands them to the transaction.
 *
 * <p>A key begins with its owner's, and Hibernate may tell of a child before its owner, or before the link between them.
 * So keys are worked out only here, each from its owner's. An entity with a new owner gets a new key, and so does all
 * under it: the old keys are deleted without a cascade, and the new ones written. References stay right, since they hold
 * only the id.
 */
final class KeyAssignment {
    private final UnitOfWork work;
    private final References stored;
    private final Transaction transaction;
    private final Map<Key, Change> changes;
    private final List<Change> placing = new ArrayList<>(4);
    private final List<Key> emptied = new ArrayList<>();
    private Map<Key, Key> otherOwners = Map.of();
    private long movedBytes;

    KeyAssignment(UnitOfWork work, References stored, Transaction transaction, Map<Key, Change> changes) {
        this.work = work;
        this.stored = stored;
        this.transaction = transaction;
        this.changes = changes;
    }

    void run() {
        ColumnTenant tenant = work.tenancy.byColumn();
        if (tenant != null) {
            // Refuses the entities of other tenants.
            changes.values().stream()
                    .filter(change -> change.entity != null)
                    .forEach(change -> tenant.stored(change.type.withMirrors(requireNonNull(change.entity))));
        }
        List<Entity> carried = new ArrayList<>();
        for (Change change : List.copyOf(changes.values())) {
            followMirroredOwner(change);
            if (change.entity != null && hasNewOwner(change)) {
                takeAlong(change, carried);
            }
        }
        Set<Key> owners = new LinkedHashSet<>();
        for (Change change : changes.values()) {
            if (change.owner != null
                    && !changes.containsKey(change.owner)
                    && (change.oldKey == null || hasNewOwner(change))) {
                owners.add(change.owner);
            }
        }
        otherOwners = owners.isEmpty() ? Map.of() : stored.keysOf(owners);
        Map<Change, Entity> referenced = new HashMap<>(0);
        for (Change change : changes.values()) {
            if (change.entity != null) {
                Key unused = keyOf(change);
            }
            if (change.oldKey != null
                    && change.entity != null
                    && !change.type.kind().referencedColumns().isEmpty()) {
                referenced.put(change, requireNonNull(stored.read(change.reference)));
            }
        }
        write(carried);
        for (Change change : changes.values()) {
            if (!change.type.lookups().isEmpty()) {
                lookUp(change);
            }
        }
        referenced.forEach((change, before) -> change.type
                .kind()
                .referencedColumns()
                .forEach(columns -> columns.requireKept(
                        change.type.kind(), before, requireNonNull(stored.read(change.reference)), work.reader())));
    }

    /** This comes last, since a target may be among the changes. */
    private void lookUp(Change change) {
        Entity entity = stored.read(change.reference);
        Entity filled = entity == null ? null : change.type.withLookups(entity, work.reader());
        if (filled != null && !filled.equals(entity)) {
            transaction.put(filled);
            stored.noteWritten(filled.key(), filled);
        }
    }

    private boolean hasNewOwner(Change change) {
        return change.oldKey != null && !Objects.equals(change.owner, stored.ownerIn(change.oldKey));
    }

    private static void followMirroredOwner(Change change) {
        if (change.entity != null && !change.type.mirrors().isEmpty()) {
            change.owner = change.type.ownerOf(change.entity.withKey(change.reference), change.owner);
        }
    }

    /** Adds the descendants of a moving entity: as changes where they have owners, and else to be carried as they are. */
    private void takeAlong(Change moving, List<Entity> carried) {
        Key top = requireNonNull(moving.oldKey);
        if (!moving.type.kind().isLocated()) {
            throw cannotMove(moving, moving.owner);
        }
        for (Entity below : subtreeOf(top)) {
            KindModel kind = stored.kindOf(below.key());
            if (kind == null) {
                carried.add(below);
            } else {
                Key reference = kind.referenceTo(below.key());
                changes.computeIfAbsent(
                        reference,
                        unused -> new Change(
                                kind.classOf(below), reference, below.key(), below, stored.ownerIn(below.key())));
            }
        }
    }

    /** Refuses a subtree that the transaction could not write, before it fills the heap. */
    private List<Entity> subtreeOf(Key top) {
        List<Entity> subtree = new ArrayList<>();
        try (Results results = transaction.run(Query.anyKind().under(top))) {
            while (results.hasNext()) {
                Entity below = results.next();
                movedBytes += below.size();
                if (movedBytes > Limits.TRANSACTION_BYTES) {
                    throw new PersistenceException(
                            "%s cannot move: all under it would be written again, past a transaction's limit of %d MB. Keep large content under an entity that stays, or mark the relation that owns it @Unowned."
                                    .formatted(top, Limits.TRANSACTION_BYTES >> 20));
                }
                subtree.add(below);
            }
        }
        if (work.settings().mode().seesOwnWrites()) {
            // A strict transaction may hold writes there that it has not seen either.
            emptied.add(top);
        }
        return stored.withUnseenWrites(top, subtree);
    }

    private Key keyOf(Change change) {
        if (change.newKey != null) {
            return change.newKey;
        }
        if (placing.contains(change) || placing.size() >= Limits.KEY_DEPTH) {
            throw new PersistenceException(change.reference
                    + " would lie under itself, or more than " + Limits.KEY_DEPTH
                    + " levels deep. Mark the relation that owns it @Unowned.");
        }
        placing.add(change);
        Key parent = parentOf(change);
        placing.remove(placing.size() - 1);
        if (!change.type.kind().isLocated() && !Objects.equals(parent, change.reference.parent())) {
            throw cannotMove(change, parent);
        }
        change.newKey = change.reference.withParent(parent);
        return change.newKey;
    }

    private @Nullable Key parentOf(Change change) {
        if (change.owner == null) {
            return null;
        }
        Change owner = changes.get(change.owner);
        if (owner != null && owner.entity != null) {
            return keyOf(owner);
        }
        if (change.oldKey != null && !hasNewOwner(change)) {
            return change.oldKey.parent();
        }
        Key parent = otherOwners.get(change.owner);
        if (parent == null) {
            throw new ConstraintException(
                    ConstraintException.Rule.REFERENCE,
                    change.reference,
                    "The owner of %s, %s, does not exist. Persist it first.".formatted(change.reference, change.owner));
        }
        return parent;
    }

    private static PersistenceException cannotMove(Change change, @Nullable Key to) {
        Key from = change.reference.parent();
        return new PersistenceException(
                "%s has a Key as its id, %s; it cannot move %s. Remove it and persist a copy, or give %s a Long id."
                        .formatted(
                                change.type,
                                from == null ? "which is a root" : "under " + from,
                                to == null ? "out of its owner" : "to " + to,
                                change.type));
    }

    private void write(List<Entity> carried) {
        List<Key> vacated = new ArrayList<>();
        List<Key> deleted = new ArrayList<>();
        Map<Key, Key> moves = new HashMap<>();
        for (Change change : changes.values()) {
            if (change.oldKey != null && !change.oldKey.equals(change.newKey)) {
                (change.entity == null ? deleted : vacated).add(change.oldKey);
                stored.noteWritten(change.oldKey, null);
                if (change.newKey != null) {
                    moves.put(change.oldKey, change.newKey);
                }
            }
        }
        carried.forEach(entity -> vacated.add(entity.key()));
        if (!vacated.isEmpty()) {
            transaction.deleteWithoutCascade(vacated);
            // What has expired was not seen, and must not stay behind without its owner.
            emptied.forEach(transaction::deleteTree);
            transaction.putAll(carried.stream()
                    .map(entity -> entity.withKey(moved(entity.key(), moves)))
                    .toList());
        }
        for (Change change : changes.values()) {
            work.unlinked.remove(change.reference);
            if (change.entity != null) {
                Entity entity = completed(change, change.entity.withKey(requireNonNull(change.newKey)));
                work.check(change.type, entity);
                for (Attribute link : change.type.requiredLinks()) {
                    if (link.read(change.type.kind(), entity, entity) == null) {
                        work.noteUnlinked(
                                change.reference,
                                new MissingValueException(change.type, "<owner by " + link + ">", entity.key()));
                    }
                }
                if (entity.key().equals(change.oldKey)) {
                    transaction.put(entity);
                } else {
                    transaction.insert(entity);
                }
                stored.noteWritten(entity.key(), entity);
                work.cacheCandidates.noteWritten(change.type.kind(), change.reference);
            }
        }
        if (!deleted.isEmpty()) {
            transaction.deleteAll(deleted, DeleteOption.MAPPED);
        }
    }

    private static Key moved(Key key, Map<Key, Key> moves) {
        Key parent = key.parent();
        return moves.getOrDefault(key, parent == null ? key : key.withParent(moved(parent, moves)));
    }

    private Entity completed(Change change, Entity placed) {
        ClassModel type = change.type;
        Entity entity = type.withMirrors(placed);
        try {
            RequiredValues.check(type, entity, entity, type.attributes(), "");
        } catch (MissingValueException e) {
            if (!change.partial) {
                throw e;
            }
            work.noteUnlinked(change.reference, e);
        }
        return entity;
    }
}
