package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.KindFeatures;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.codec.UsualProperties;
import dev.kindred.datastore.internal.codec.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the catalog holds for one kind. Only {@link CatalogEditor} changes one, and only its own copy. */
public final class KindInfo {
    final UsualProperties usual = new UsualProperties();
    private final String name;
    private final int id;
    int epoch;
    boolean populated;
    boolean handNumbered;
    boolean locked;
    boolean lockedWhole;
    boolean located;
    PropertyAliases renames = PropertyAliases.NONE;
    KindFeatures features = KindFeatures.NONE;
    private boolean comparesNumbers;
    private volatile @Nullable DeleteRules deleteRules;
    final Set<String> owners = new TreeSet<>();
    final Set<String> ancestors = new TreeSet<>();
    final List<IndexInfo> indexes = new ArrayList<>();
    final Map<String, String> notes = new TreeMap<>();
    /** The properties whose collation is not binary. */
    final Map<String, Collation> collations = new TreeMap<>();

    private final List<PropertyInfo> propertiesById = new ArrayList<>();
    private final Map<String, PropertyInfo> properties = new HashMap<>();
    private final Set<String> neverMissing = new HashSet<>();
    private final Map<String, String> references = new TreeMap<>();

    KindInfo(String name, int id) {
        this.name = name;
        this.id = id;
    }

    KindInfo copy() {
        KindInfo copy = new KindInfo(name, id);
        copy.epoch = epoch;
        copy.populated = populated;
        copy.handNumbered = handNumbered;
        copy.locked = locked;
        copy.lockedWhole = lockedWhole;
        copy.located = located;
        copy.features = features;
        copy.renames = renames;
        copy.owners.addAll(owners);
        copy.ancestors.addAll(ancestors);
        copy.indexes.addAll(indexes);
        copy.notes.putAll(notes);
        copy.collations.putAll(collations);
        propertiesById.forEach(copy::put);
        return copy;
    }

    /** Replaces a property, or adds the one with the next number. */
    void put(PropertyInfo property) {
        if (property.id() == propertiesById.size()) {
            propertiesById.add(property);
        } else {
            String old = propertiesById.set(property.id(), property).name();
            properties.remove(old);
            neverMissing.remove(old);
            references.remove(old);
        }
        comparesNumbers |= property.numbers() != null;
        properties.put(property.name(), property);
        if (property.has(PropertyInfo.MISSING)) {
            neverMissing.remove(property.name());
        } else {
            neverMissing.add(property.name());
        }
        references.compute(property.name(), (unused, old) -> property.referencedKind());
    }

    public String name() {
        return name;
    }

    public int id() {
        return id;
    }

    /** Rises whenever the kind is truncated, which voids the ids that were reserved before. */
    public int epoch() {
        return epoch;
    }

    /** Whether an entity may exist. */
    public boolean populated() {
        return populated;
    }

    /** Whether an entity may have a numeric id that the allocator has yet to reach. */
    public boolean handNumbered() {
        return handNumbered;
    }

    public boolean located() {
        return located;
    }

    public KindFeatures features() {
        return features;
    }

    public Set<String> owners() {
        return owners;
    }

    /** The kinds that occur above this one in the keys that were written. */
    public Set<String> ancestors() {
        return ancestors;
    }

    public List<IndexInfo> indexes() {
        return indexes;
    }

    /** Every property that was ever written or declared, by number. */
    public List<PropertyInfo> properties() {
        return propertiesById;
    }

    public @Nullable PropertyInfo property(String property) {
        return properties.get(property);
    }

    Set<String> neverMissing() {
        return neverMissing;
    }

    /** The kind that each referring property refers to. */
    public Map<String, String> references() {
        return references;
    }

    public Map<String, String> notes() {
        return notes;
    }

    public PropertyAliases renames() {
        return renames;
    }

    /** Only for a kind of a finished catalog, since it is worked out once. */
    public DeleteRules deleteRules() {
        DeleteRules rules = deleteRules;
        if (rules == null) {
            rules = DeleteRules.of(notes, renames);
            deleteRules = rules;
        }
        return rules;
    }

    public @Nullable String keyRule() {
        return notes.get(KindSchema.KEY_RULE);
    }

    public Collation collationOf(String property) {
        return collations.getOrDefault(property, Collation.BINARY);
    }

    /** What filters, sorts and indexes see under a name of any age: the property in its collation, unless the name has one. */
    public String columnFor(String name) {
        String current = renames.current(name);
        Collation collation = collations.get(current);
        return collation == null ? current : collation.column(current);
    }

    /** Whether queries see all properties under the names and with the values that they were written with. */
    boolean isReadAsWritten() {
        return renames.isEmpty() && !comparesNumbers && collations.isEmpty();
    }

    /** A value as queries see it in a column. */
    public @Nullable Object compared(String column, @Nullable Object value) {
        PropertyInfo info = value instanceof Number ? properties.get(Collation.propertyOf(column)) : null;
        return info == null ? Collation.ofColumn(column).apply(value) : info.compared(value);
    }

    /** Whether some entity may read as the property's default. In a list of embedded entities any one may lack it. */
    boolean mayShowDefault(PropertyInfo property) {
        return populated
                && (property.has(PropertyInfo.MISSING)
                        || property.hasHeld(ValueType.NULL)
                        || property.name().contains("."));
    }

    /** The declared index of that definition, unless it is being dropped. */
    public @Nullable IndexInfo index(Index definition) {
        for (IndexInfo index : indexes) {
            if (index.isMaintained() && index.definition().equals(definition)) {
                return index;
            }
        }
        return null;
    }

    /** Whether any index may have an entry for an entity of this kind. */
    public boolean hasIndexEntries() {
        boolean any = !indexes.isEmpty();
        for (int i = 0; !any && i < propertiesById.size(); i++) {
            any = propertiesById.get(i).hasOwnEntries();
        }
        return any;
    }

    /** Whether an index that is built on demand may have this column. What is written as unindexed stays out. */
    public boolean takesOnDemand(String column) {
        String name = Collation.propertyOf(column);
        PropertyInfo property = properties.get(name);
        if (property != null && property.has(PropertyInfo.ON_DEMAND)) {
            return true;
        }
        return propertiesById.stream().anyMatch(other -> other.has(PropertyInfo.ON_DEMAND))
                && (property == null
                        ? name.equals(Query.ID)
                        : property.has(PropertyInfo.INDEXED) && !property.has(PropertyInfo.UNINDEXED));
    }

    /** Whether the property's own index has an entry for every value that was written. */
    public boolean hasWholeIndex(String property) {
        if (property.equals(IndexInfo.WORDS)
                || property.equals(Query.RANK)
                || Collation.ofColumn(property) != Collation.BINARY) {
            return false;
        }
        for (int dot = property.indexOf('.'); dot > 0; dot = property.indexOf('.', dot + 1)) {
            PropertyInfo above = properties.get(property.substring(0, dot));
            if (above != null && above.has(PropertyInfo.HIDES)) {
                return false;
            }
        }
        PropertyInfo info = properties.get(property);
        return info == null || !(info.has(PropertyInfo.UNINDEXED | PropertyInfo.RETIRED) || info.convertsNumbers());
    }

    /** Whether deletes use this index to find what refers to their entities. */
    public boolean checksReference(Index index) {
        String first = index.columns().get(0).property();
        return references.containsKey(first) && index.equals(Index.of(name, Sort.asc(first)));
    }

    public KindSchema schema() {
        return schema(UnaryOperator.identity());
    }

    /** @param mapping gives the name that each property is to go by */
    KindSchema schema(UnaryOperator<String> mapping) {
        KindSchema schema = located ? KindSchema.of(name).locatedById() : KindSchema.of(name);
        for (String owner : owners) {
            schema = schema.ownedBy(owner);
        }
        for (IndexInfo index : indexes) {
            schema = index.isMaintained() && !IndexInfo.isReserved(index.definition())
                    ? schema.withIndex(index.definition())
                    : schema;
        }
        for (PropertyInfo property : propertiesById) {
            if (property.referencedKind() != null) {
                schema = schema.withReference(property.name(), property.referencedKind());
            }
            if (property.has(PropertyInfo.ON_DEMAND)) {
                schema = schema.withIndexOnDemand(property.name());
            }
            if (property.has(PropertyInfo.SINGLE)) {
                schema = schema.withSingleValue(property.name());
            }
            Object fallback = property.defaultValue();
            if (fallback != null) {
                schema = property.keepsNull()
                        ? schema.withDefaultWhenMissing(property.name(), fallback)
                        : schema.withDefault(property.name(), fallback);
            }
            if (property.numbers() != null) {
                schema = schema.withType(property.name(), property.numbers().javaType);
            }
        }
        for (Map.Entry<String, Collation> collated : collations.entrySet()) {
            schema = schema.withCollation(collated.getKey(), collated.getValue());
        }

        for (Map.Entry<String, List<String>> renamed : renames.names().entrySet()) {
            String shown = PropertyAliases.lastOf(mapping.apply(renamed.getKey()));
            schema = schema.withProperty(
                    renamed.getKey(),
                    renamed.getValue().stream()
                            .filter(other -> !other.equals(shown))
                            .toArray(String[]::new));
        }
        return schema.withNotes(notes).withFeatures(features).withNames(mapping);
    }
}
