package dev.kindred.internal.hibernate.persist;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.OptimisticLockException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.EntityEntryExtraState;
import org.jspecify.annotations.Nullable;

/**
 * The stored entity as a managed instance last saw it. An entity manager may outlive a transaction, and this tells
 * whether a value that it is about to replace has changed in between.
 */
final class Seen implements EntityEntryExtraState {
    private Entity entity;
    /** The transaction that last wrote through the instance, and the entity as that found it, if it had changed. */
    private long transaction;

    private @Nullable Entity found;
    private @Nullable Map<Attribute, List<CollectionContents.Item>> filteredOut;

    private @Nullable EntityEntryExtraState next;

    private Seen(Entity entity) {
        this.entity = entity;
    }

    private static @Nullable Seen of(@Nullable EntityEntry entry) {
        return entry == null ? null : entry.getExtraState(Seen.class);
    }

    static @Nullable Entity by(@Nullable EntityEntry entry) {
        Seen seen = of(entry);
        return seen == null ? null : seen.entity;
    }

    /** Starts the record of an instance that a transaction has loaded or inserted, and for which it cannot be stale. */
    static void start(@Nullable EntityEntry entry, UnitOfWork work, Entity entity) {
        if (entry == null) {
            return;
        }
        Seen seen = entry.getExtraState(Seen.class);
        if (seen == null) {
            seen = new Seen(entity);
            entry.addExtraState(seen);
        }
        seen.entity = entity;
        seen.transaction = work.number();
        seen.found = null;
        seen.filteredOut = null;
    }

    /** The stored elements that a query left out of one of the instance's collections, and that a write has to keep. */
    static List<CollectionContents.Item> filteredOut(@Nullable EntityEntry entry, Attribute collection) {
        Seen seen = of(entry);
        if (seen == null) {
            return new ArrayList<>();
        }
        seen.filteredOut = seen.filteredOut == null ? new HashMap<>() : seen.filteredOut;
        return seen.filteredOut.computeIfAbsent(collection, unused -> new ArrayList<>());
    }

    /** Notes the value that one attribute has been loaded or written with. */
    static void set(@Nullable EntityEntry entry, List<Attribute> path, @Nullable Object value) {
        Seen seen = of(entry);
        if (seen != null) {
            seen.entity = PropertyPaths.with(seen.entity, path, value);
            seen.found = seen.found == null ? null : PropertyPaths.with(seen.found, path, value);
        }
    }

    /** Notes the owner that the entity has been given. */
    static void setOwner(@Nullable EntityEntry entry, @Nullable Key owner) {
        Seen seen = of(entry);
        if (seen != null) {
            Key key = seen.entity.key().withParent(owner);
            seen.entity = seen.entity.withKey(key);
            seen.found = seen.found == null ? null : seen.found.withKey(key);
        }
    }

    /** Refuses to replace a value that another transaction has changed since the instance was loaded. */
    static void requireUnchanged(
            @Nullable EntityEntry entry, UnitOfWork work, KindModel kind, List<Attribute> path, Entity current) {
        Seen seen = of(entry);
        if (seen == null) {
            return;
        }
        if (seen.transaction != work.number()) {
            seen.transaction = work.number();
            Entity original = work.original(kind, current);
            seen.found = original.version() != 0 && original.version() == seen.entity.version() ? null : original;
        }
        if (seen.found == null) {
            return;
        }
        Object before = Attribute.read(path, kind, seen.entity, seen.entity);
        Object now = Attribute.read(path, kind, seen.found, seen.found);
        boolean plural = Attribute.last(path).plural() != null;
        if (plural ? !Attribute.elementsOf(before).equals(Attribute.elementsOf(now)) : !Objects.equals(before, now)) {
            throw new OptimisticLockException(
                    "Another transaction or a bulk statement changed %s of %s after it was loaded. Refresh the entity, and repeat the change."
                            .formatted(path.stream().map(Attribute::name).collect(joining(".")), current.key()));
        }
    }

    @Override
    public void addExtraState(EntityEntryExtraState state) {
        if (next == null) {
            next = state;
        } else {
            next.addExtraState(state);
        }
    }

    @Override
    public <T extends EntityEntryExtraState> @Nullable T getExtraState(Class<T> type) {
        return next == null ? null : type.isInstance(next) ? type.cast(next) : next.getExtraState(type);
    }
}
