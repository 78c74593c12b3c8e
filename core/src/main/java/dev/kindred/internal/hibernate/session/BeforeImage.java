package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.ConflictException;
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
public final class BeforeImage implements EntityEntryExtraState {
    private Entity entity;
    /** The transaction that last wrote through the instance, and the entity as that found it, if it had changed. */
    private long transaction;

    private @Nullable Entity found;

    /** The transaction that loaded the instance, and the key and stored version that it found; 0 for a write of its own. */
    private long loadedBy;

    private Key loadedKey;
    private long loadedVersion;
    private @Nullable Map<Attribute, List<StoredElement>> filteredOut;

    private @Nullable EntityEntryExtraState next;

    private BeforeImage(Entity entity) {
        this.entity = entity;
        this.loadedKey = entity.key();
    }

    private static @Nullable BeforeImage of(@Nullable EntityEntry entry) {
        return entry == null ? null : entry.getExtraState(BeforeImage.class);
    }

    public static @Nullable Entity by(@Nullable EntityEntry entry) {
        BeforeImage image = of(entry);
        return image == null ? null : image.entity;
    }

    /** Starts the record of an instance that a transaction has loaded or inserted, and for which it cannot be stale. */
    public static void start(@Nullable EntityEntry entry, UnitOfWork work, Entity entity) {
        if (entry == null) {
            return;
        }
        BeforeImage image = entry.getExtraState(BeforeImage.class);
        if (image == null) {
            image = new BeforeImage(entity);
            entry.addExtraState(image);
        }
        image.entity = entity;
        image.transaction = work.number();
        image.found = null;
        image.filteredOut = null;
        image.loadedBy = work.number();
        image.loadedKey = entity.key();
        image.loadedVersion = entity.version();
    }

    public static boolean isOutdated(@Nullable EntityEntry entry, UnitOfWork work) {
        BeforeImage image = of(entry);
        return image != null && image.isOutdatedIn(work);
    }

    private boolean isOutdatedIn(UnitOfWork work) {
        return loadedBy == work.number() && work.isOutdated(loadedKey, loadedVersion);
    }

    /** Throws a conflict if a lock has shown that the entity has changed since this transaction loaded the instance. */
    public static void requireUpToDate(@Nullable EntityEntry entry, UnitOfWork work) {
        BeforeImage image = of(entry);
        if (image != null && image.isOutdatedIn(work)) {
            throw new ConflictException(image.loadedKey);
        }
    }

    /** The stored elements that a query left out of one of the instance's collections, and that a write has to keep. */
    public static List<StoredElement> filteredOut(@Nullable EntityEntry entry, Attribute collection) {
        BeforeImage image = of(entry);
        if (image == null) {
            return new ArrayList<>();
        }
        image.filteredOut = image.filteredOut == null ? new HashMap<>() : image.filteredOut;
        return image.filteredOut.computeIfAbsent(collection, unused -> new ArrayList<>());
    }

    /** Notes the value that one attribute has been loaded or written with. */
    public static void set(@Nullable EntityEntry entry, List<Attribute> path, @Nullable Object value) {
        BeforeImage image = of(entry);
        if (image != null) {
            image.entity = PropertyPaths.with(image.entity, path, value);
            image.found = image.found == null ? null : PropertyPaths.with(image.found, path, value);
        }
    }

    /** Notes the owner that the entity has been given. */
    public static void setOwner(@Nullable EntityEntry entry, @Nullable Key owner) {
        BeforeImage image = of(entry);
        if (image != null) {
            Key key = image.entity.key().withParent(owner);
            image.entity = image.entity.withKey(key);
            image.found = image.found == null ? null : image.found.withKey(key);
        }
    }

    /** Refuses to replace a value that another transaction has changed since the instance was loaded. */
    public static void requireUnchanged(
            @Nullable EntityEntry entry, UnitOfWork work, KindModel kind, List<Attribute> path, Entity current) {
        BeforeImage image = of(entry);
        if (image == null) {
            return;
        }
        if (image.transaction != work.number()) {
            image.transaction = work.number();
            Entity original = work.original(kind, current);
            image.found = original.version() != 0 && original.version() == image.entity.version() ? null : original;
        }
        if (image.found == null && image.isOutdatedIn(work)) {
            image.found = work.stored(image.loadedKey).orElseThrow(() -> new ConflictException(image.loadedKey));
        }
        if (image.found == null) {
            return;
        }
        Object before = Attribute.read(path, kind, image.entity, image.entity);
        Object now = Attribute.read(path, kind, image.found, image.found);
        boolean plural = Attribute.last(path).plural() != null;
        if (plural ? !Attribute.elementsOf(before).equals(Attribute.elementsOf(now)) : !Objects.equals(before, now)) {
            requireUpToDate(entry, work);
            throw new OptimisticLockException(
                    "Another transaction or a bulk statement changed %s of %s after it was loaded. Refresh the entity, and repeat the change."
                            .formatted(Attribute.dottedName(path), current.key()));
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
