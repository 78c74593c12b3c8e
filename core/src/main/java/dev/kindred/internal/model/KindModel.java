package dev.kindred.internal.model;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.IdForm;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One hierarchy of entity classes, which share a kind. It is filled in at boot and constant afterwards. */
public final class KindModel {
    /** The property that names an entity's class. An entity without it is of the hierarchy's root class. */
    public static final String CLASS_PROPERTY = DeleteRule.CLASS_PROPERTY;

    private final String name;
    private final IdScheme ids;
    private final @Nullable String ownerKind;
    private final Map<String, ClassModel> classes = new LinkedHashMap<>();
    private final Set<String> ambiguousProperties = new HashSet<>();
    private final Map<String, ClassModel> byAnyName = new HashMap<>();

    private final List<String> namesakes = new ArrayList<>();
    private final Set<ReferencedColumns> referencedColumns = new LinkedHashSet<>();
    private final Set<KindModel> ownedKinds = new LinkedHashSet<>();
    private @Nullable SoftDeletion softDeletion;
    private final List<Attribute> tenantPath = new ArrayList<>();
    private @Nullable ClassModel root;
    private List<IdAttribute> collatedId = List.of();
    private boolean subselect;
    private boolean cached;
    private boolean uniqueValues;

    public KindModel(String name, IdScheme ids, @Nullable String ownerKind) {
        this.name = name;
        this.ids = ids;
        this.ownerKind = ownerKind;
    }

    public String name() {
        return name;
    }

    public IdScheme ids() {
        return ids;
    }

    /** The kind that owns this one, or null. An entity of an owned kind that has no owner is a root. */
    public @Nullable String ownerKind() {
        return ownerKind;
    }

    /** The kinds that an entity of this one may own, at any depth. */
    public Set<KindModel> ownedKinds() {
        return ownedKinds;
    }

    /** Tells each kind what it may own. */
    public static void linkOwners(Map<String, KindModel> kinds) {
        for (KindModel owned : kinds.values()) {
            KindModel above = kinds.get(owned.ownerKind);
            while (above != null && above.ownedKinds.add(owned)) {
                above = kinds.get(above.ownerKind);
            }
        }
    }

    /** Whether an id alone does not give the key, so that the datastore has to locate it. */
    public boolean isLocated() {
        return ownerKind != null && ids.form() != IdForm.KEY;
    }

    /** What other entities store to refer to this key. It follows from the id, so it stays right after a move. */
    public Key referenceTo(Key key) {
        return isLocated() ? key.withParent(null) : key;
    }

    /** The reference to a key's parent; null unless that is of this kind. */
    public @Nullable Key referenceToParentOf(Key child) {
        Key parent = child.parent();
        return parent != null && parent.kind().equals(name) ? referenceTo(parent) : null;
    }

    /**
     * An attribute of the id that is no embeddable.
     *
     * @param first the position of its value among the id's parts; a relation has as many as its target's id
     */
    public record IdAttribute(List<Attribute> path, int first) {
        /** Its stored value, given the id's parts. */
        public Object in(List<Object> parts) {
            ClassModel target = Attribute.last(path).target();
            return target == null ? parts.get(first) : target.kind().ids().keyOf(parts.subList(first, end()));
        }

        private int end() {
            ClassModel target = Attribute.last(path).target();
            return first + (target == null ? 1 : target.kind().ids().parts().size());
        }

        private boolean isCollated() {
            return Attribute.last(path).value() instanceof ValueModel.Basic basic
                    && basic.collation() != Collation.BINARY;
        }
    }

    /** The id's attributes if one of them has a collation, and else none. They are then also stored, and unique together. */
    public List<IdAttribute> collatedId() {
        return collatedId;
    }

    /** Comes once the root class has its id's attributes. */
    public void noteId() {
        collatedId = idLeaves().stream().anyMatch(IdAttribute::isCollated) ? idLeaves() : List.of();
    }

    /** A part that a relation brings has the collation that it has in the target's id. */
    public Collation collationOfIdPart(int position) {
        IdAttribute leaf = idLeaves().stream()
                .filter(each -> position < each.end())
                .findFirst()
                .orElseThrow();
        Attribute attribute = Attribute.last(leaf.path);
        ClassModel target = attribute.target();
        return target != null
                ? target.kind().collationOfIdPart(position - leaf.first)
                : ((ValueModel.Basic) attribute.value()).collation();
    }

    /** In the order of the id's parts. */
    public List<IdAttribute> idLeaves() {
        List<IdAttribute> all = new ArrayList<>();
        addIdAttributes(List.of(), root().idAttributes(), all);
        return List.copyOf(all);
    }

    private static void addIdAttributes(List<Attribute> above, List<Attribute> attributes, List<IdAttribute> all) {
        for (Attribute attribute : attributes) {
            List<Attribute> path =
                    Stream.concat(above.stream(), Stream.of(attribute)).toList();
            if (attribute.value() instanceof ValueModel.Embedded embedded) {
                addIdAttributes(path, embedded.attributes(), all);
            } else {
                all.add(new IdAttribute(
                        path, all.isEmpty() ? 0 : all.get(all.size() - 1).end()));
            }
        }
    }

    public ClassModel root() {
        return Objects.requireNonNull(root);
    }

    /** Every class of the hierarchy, each after its superclass. */
    public Collection<ClassModel> classes() {
        return classes.values();
    }

    void add(ClassModel type) {
        classes.put(type.name(), type);
        root = classes.values().iterator().next();
        type.names().forEach(known -> byAnyName.put(known, type));
    }

    /** Whether an entity is of one of this unit's classes. */
    public boolean knows(Entity entity) {
        Object stored = entity.get(CLASS_PROPERTY);
        return stored == null || byAnyName.containsKey(stored.toString());
    }

    public ClassModel classOf(Entity entity) {
        Object stored = entity.get(CLASS_PROPERTY);
        ClassModel type = stored == null ? root() : byAnyName.get(stored.toString());
        if (type == null) {
            throw new PersistenceException(
                    "%s is stored as a %s, which is not among this unit's classes of kind %s. Add that class to the unit."
                            .formatted(entity.key(), stored, name));
        }
        return type;
    }

    /**
     * The dotted properties that sibling classes read in different ways, such as an {@code int} and an {@code Integer}.
     * The datastore's view of them may differ from an attribute's, so their filters and sorts stay out of its queries.
     */
    public Set<String> ambiguousProperties() {
        return ambiguousProperties;
    }

    /** The other kinds whose classes map this one's table, and whose entities it would see in SQL. */
    public List<String> namesakes() {
        return namesakes;
    }

    public Set<ReferencedColumns> referencedColumns() {
        return referencedColumns;
    }

    public static String sharingNoData(String one, String other) {
        return "%s and %s map one table, but are two kinds that share no data. Use one class and projections, or give each a table of its own."
                .formatted(one, other);
    }

    public @Nullable SoftDeletion softDeletion() {
        return softDeletion;
    }

    public void setSoftDeletion(SoftDeletion value) {
        softDeletion = value;
    }

    /** The way to the attribute that names each entity's tenant; empty if all tenants share the kind. */
    public List<Attribute> tenantPath() {
        return tenantPath;
    }

    /** Whether its entities are the rows of a query in SQL, and so are never stored. */
    public boolean isSubselect() {
        return subselect;
    }

    public void setSubselect(boolean value) {
        subselect = value;
    }

    public boolean hasUniqueValues() {
        return uniqueValues;
    }

    public void setUniqueValues(boolean value) {
        uniqueValues = value;
    }

    public boolean isCached() {
        return cached;
    }

    public void setCached(boolean value) {
        cached = value;
    }

    @Override
    public String toString() {
        return name;
    }
}
