package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.spi.Batch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Derives the next version of a catalog. It copies only what it changes, and most commits change nothing. */
public final class CatalogEditor {
    private final Catalog base;
    private final Map<String, KindInfo> changedKinds = new HashMap<>();
    private final Map<String, Integer> newNamespaces = new HashMap<>();
    private Set<Integer> dropped;
    private int nextId;

    public CatalogEditor(Catalog base) {
        this.base = base;
        this.dropped = base.dropped();
        this.nextId = base.nextId();
    }

    /** Adds the changes to a batch, on condition that the stored catalog is still the base, and returns the result. */
    public Catalog finish(Batch batch) {
        base.guard(batch);
        if (!hasChanges()) {
            return base;
        }
        Map<String, Integer> namespaces = new HashMap<>(base.namespaces());
        namespaces.putAll(newNamespaces);
        namespaces.values().removeAll(dropped);
        Map<String, KindInfo> kinds = new HashMap<>(base.kinds());
        kinds.putAll(changedKinds);
        Catalog next =
                new Catalog(base.nextVersion(), nextId, namespaces, kinds, dropped, base.cache(), base.journaled());
        CatalogRows.writeChanges(base, next, batch);
        return next;
    }

    public boolean hasChanges() {
        return !changedKinds.isEmpty() || !newNamespaces.isEmpty() || !dropped.equals(base.dropped());
    }

    int newId() {
        return nextId++;
    }

    /** The kind as it stands, added if it is new. Change it only through {@link #edit}. */
    KindInfo kind(String name) {
        KindInfo kind = changedKinds.isEmpty() ? base.kind(name) : changedKinds.getOrDefault(name, base.kind(name));
        return kind == null ? edit(name) : kind;
    }

    KindInfo edit(String name) {
        return changedKinds.computeIfAbsent(name, unused -> {
            KindInfo stored = base.kind(name);
            return stored == null ? new KindInfo(notReserved("kind", name), newId()) : stored.copy();
        });
    }

    PropertyInfo property(String kindName, String name) {
        PropertyInfo known = kind(kindName).property(name);
        if (known != null) {
            return known;
        }
        KindInfo kind = edit(kindName);
        if (kind.properties().size() >= Limits.PROPERTIES_PER_KIND) {
            throw new IllegalArgumentException(
                    "Kind %s cannot have more than %d property names. Keep names that vary with the data in an unindexed EmbeddedEntity."
                            .formatted(kindName, Limits.PROPERTIES_PER_KIND));
        }
        int facts = kind.populated ? PropertyInfo.MISSING : 0;
        PropertyInfo added = new PropertyInfo(
                notReserved("property", name), kind.properties().size(), newId(), facts, 0, 0, null, null, false, null);
        kind.put(added);
        return added;
    }

    /** Returns the name of a kind or property, unless it is one of those that the datastore keeps for itself. */
    public static String notReserved(String what, String name) {
        if (name.length() >= 4 && name.startsWith("__") && name.endsWith("__")) {
            throw new IllegalArgumentException(
                    "The " + what + " name " + name + " is reserved. Leave out the double underscores.");
        }
        return name;
    }

    public void noteNamespace(String namespace) {
        if (base.namespaceId(namespace) == 0) {
            newNamespaces.computeIfAbsent(namespace, unused -> newId());
        }
    }

    /** Records that a lock's row is being written, so that writers look for it. */
    public void noteLock(Key name) {
        if (!base.mayBeLocked(name)) {
            KindInfo kind = edit(name.kind());
            kind.locked |= name.isComplete();
            kind.lockedWhole |= !name.isComplete();
        }
    }

    /** Records that no lock has a row. */
    public void noteNoLocks() {
        for (String name : base.kinds().keySet()) {
            if (!base.isNeverLocked(name)) {
                edit(name).locked = false;
                edit(name).lockedWhole = false;
            }
        }
    }

    /** Adds a namespace's number to those that are dropped, or takes it out once its rows are gone. */
    void setDropped(int namespace, boolean isDropped) {
        dropped = new HashSet<>(dropped);
        if (isDropped) {
            dropped.add(namespace);
        } else {
            dropped.remove(namespace);
        }
    }

    /** Records all that writing an entity makes true. */
    public void noteWrite(Entity entity, Set<String> names, boolean handNumbered) {
        String kindName = entity.key().kind();
        noteNamespace(entity.key().namespace());
        int neverMissing = 0;
        for (String name : names) {
            neverMissing += noteProperty(entity, name).has(PropertyInfo.MISSING) ? 0 : 1;
        }
        KindInfo kind = kind(kindName);
        if (neverMissing < kind.neverMissing().size()) {
            for (String name : List.copyOf(kind.neverMissing())) {
                if (!names.contains(name)) {
                    addFacts(kindName, property(kindName, name), PropertyInfo.MISSING, 0);
                }
            }
        }
        for (Key above = entity.key().parent(); above != null; above = above.parent()) {
            if (!kind.ancestors.contains(above.kind())) {
                edit(kindName).ancestors.add(above.kind());
            }
        }
        if (!kind.populated || (handNumbered && !kind.handNumbered)) {
            edit(kindName).populated = true;
            edit(kindName).handNumbered |= handNumbered;
        }
    }

    private PropertyInfo noteProperty(Entity entity, String name) {
        Object held = entity.get(name);
        int plain = name.indexOf('.') < 0 ? plainTypes(held) : 0;
        if (plain != 0) {
            String kindName = entity.key().kind();
            int facts = (entity.isIndexed(name) ? PropertyInfo.INDEXED : PropertyInfo.UNINDEXED)
                    | (held instanceof List<?> list && list.size() > 1 ? PropertyInfo.MULTIPLE : 0);
            return addFacts(kindName, property(kindName, name), facts, plain);
        }
        List<@Nullable Object> all = PropertyValues.collect(entity, name, false, null);
        int indexed = PropertyValues.indexed(entity, name).size();
        int types = PropertyValues.typesOf(all);
        int facts = (all.size() > 1 ? PropertyInfo.MULTIPLE : 0)
                | (indexed > 0 ? PropertyInfo.INDEXED : 0)
                | (indexed < all.size() ? PropertyInfo.UNINDEXED : 0);
        if ((types & 1 << ValueType.EMBEDDED.tag) != 0 && PropertyValues.hidesEmbedded(entity, name)) {
            facts |= PropertyInfo.HIDES;
        }
        String kindName = entity.key().kind();
        return addFacts(kindName, property(kindName, name), facts, types);
    }

    /** The types of a plain value, or of a list of such; 0 for anything else. */
    private static int plainTypes(@Nullable Object held) {
        ValueType type = requireNonNull(ValueType.of(held));
        if (type != ValueType.LIST) {
            return type.isPlain() ? 1 << type.tag : 0;
        }
        int types = 0;
        for (Object element : (List<?>) requireNonNull(held)) {
            int own = plainTypes(element);
            if (own == 0) {
                return 0;
            }
            types |= own;
        }
        return types;
    }

    PropertyInfo addFacts(String kindName, PropertyInfo property, int facts, int types) {
        if ((facts & ~property.facts()) == 0 && (types & ~property.types()) == 0) {
            return property;
        }
        PropertyInfo changed = property.with(property.facts() | facts, property.types() | types);
        edit(kindName).put(changed);
        return changed;
    }
}
