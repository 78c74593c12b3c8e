package dev.kindred.internal.model;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.RemovedRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entity while rows are applied to it. It reads nothing and checks nothing, and leaves derived values to its caller. */
public final class EntityDraft {
    private final Key reference;
    private final Entity start;
    private final Map<Attribute, @Nullable Object> changed = new LinkedHashMap<>();
    private final Map<List<Attribute>, List<@Nullable Object>> lists = new LinkedHashMap<>();
    private final Map<RemovedElements, List<@Nullable RemovedRow>> removed = new LinkedHashMap<>();
    private final Set<String> dropped = new HashSet<>();
    private final Map<Key, Boolean> ownedTargets = new LinkedHashMap<>();
    private ClassModel type;
    private @Nullable Key owner;

    /** A new entity. */
    public EntityDraft(ClassModel type, Key reference) {
        this(type, Entity.builder(reference).build(), reference.parent());
    }

    /** @param owner the reference to its owner */
    public EntityDraft(ClassModel type, Entity start, @Nullable Key owner) {
        this.type = type;
        this.reference = type.kind().referenceTo(start.key());
        this.start = start;
        this.owner = owner;
    }

    public ClassModel type() {
        return type;
    }

    public Key reference() {
        return reference;
    }

    public @Nullable Key owner() {
        return owner;
    }

    /** The targets of one-to-ones that this entity has come to own (true) or has let go (false). They have to be placed. */
    public Map<Key, Boolean> ownedTargets() {
        return ownedTargets;
    }

    /** Applies a row of any table, which must be one that this entity holds. */
    public void apply(TableModel table, @Nullable Object[] row, ColumnGroup.Targets targets) {
        Object mark = table.markIn(row);
        if (mark != null) {
            if (table.removed() != null && table.elementIn(row, null, targets) != null) {
                removedRows(table)
                        .add(new RemovedRow(
                                requireNonNull(table.elementIn(row, null, targets)), table.indexIn(row), mark));
            }
            return;
        }
        if (table.role() == TableModel.TableRole.COLLECTION) {
            addElement(table, table.indexIn(row), table.elementIn(row, null, targets));
            return;
        }
        if (table.role() == TableModel.TableRole.SUBCLASS && !type.isA(table.type())) {
            type = table.type();
        }
        table.valuesOf(type).forEach(group -> set(group, group.valueIn(row, targets)));
    }

    /** For an entity whose owner has the foreign key. */
    public void setOwner(Key reference) {
        owner = reference;
    }

    public void setType(ClassModel other) {
        type = other;
    }

    public void set(ColumnGroup group, @Nullable Object value) {
        Attribute attribute = Attribute.last(group.path());
        if (attribute.link() instanceof Link.Parent) {
            owner = (Key) value;
            return;
        }
        if (attribute.is(Attribute.Trait.PLACES_TARGETS)) {
            if (PropertyPaths.held(start, group.path()) instanceof Key former) {
                ownedTargets.put(former, false);
            }
            if (value instanceof Key target) {
                ownedTargets.put(target, true);
            }
        }
        set(group.path(), value);
    }

    private void set(List<Attribute> path, @Nullable Object value) {
        Attribute first = path.get(0);
        changed.put(
                first,
                PropertyPaths.within(
                        changed.containsKey(first) ? changed.get(first) : start.get(first.storedName()),
                        path.subList(1, path.size()),
                        value));
    }

    /** Takes a value away, property and all. */
    public void drop(ColumnGroup group) {
        set(group, null);
        if (group.path().size() == 1) {
            dropped.add(group.path().get(0).storedName());
        }
    }

    /** The elements of a table's collection, to be changed in place. A null is a gap, which only a list with positions keeps. */
    public List<@Nullable Object> elements(TableModel table) {
        return lists.computeIfAbsent(
                table.collection(), path -> new ArrayList<>(Attribute.elementsOf(PropertyPaths.held(start, path))));
    }

    /** The soft-deleted rows of a table's collection, to be changed in the same way. */
    public List<@Nullable RemovedRow> removedRows(TableModel table) {
        return removed.computeIfAbsent(
                requireNonNull(table.removed()), kept -> new ArrayList<>(RemovedRow.in(start.get(kept.property()))));
    }

    /** @param index -1 for the end */
    public void addElement(TableModel table, int index, @Nullable Object element) {
        List<@Nullable Object> elements = elements(table);
        int at = index < 0 ? elements.size() : index;
        while (elements.size() <= at) {
            elements.add(null);
        }
        if (elements.set(at, element) != null) {
            throw new ConstraintException(
                    ConstraintException.Rule.UNIQUE,
                    reference,
                    "%s would have two rows of %s at one position.".formatted(reference, table.table()));
        }
    }

    /** The entity, under the key that it was given with. */
    public Entity build() {
        lists.forEach((path, elements) -> {
            List<@Nullable Object> kept = new ArrayList<>(elements);
            if (requireNonNull(Attribute.last(path).plural()).shape() != Plural.Shape.LIST) {
                kept.removeIf(Objects::isNull);
            }
            while (!kept.isEmpty() && kept.get(kept.size() - 1) == null) {
                kept.remove(kept.size() - 1);
            }
            set(path, kept);
        });
        Entity.Builder entity = start.toBuilder();
        changed.forEach(
                (attribute, value) -> entity.set(attribute.storedName(), value, attribute.is(Attribute.Trait.INDEXED)));
        dropped.forEach(entity::remove);
        if (type.superclass() == null) {
            entity.remove(KindModel.CLASS_PROPERTY);
        } else {
            entity.set(KindModel.CLASS_PROPERTY, type.storedName());
        }
        Entity built = entity.build();
        for (Map.Entry<RemovedElements, List<@Nullable RemovedRow>> rows : removed.entrySet()) {
            built = rows.getKey()
                    .with(
                            built,
                            rows.getValue().stream().filter(Objects::nonNull).toList());
        }
        return built;
    }
}
