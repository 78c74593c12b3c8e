package dev.kindred.datastore;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the datastore keeps true of a kind, whoever writes it. Entities may still have any properties. Immutable; start
 * from {@link #of}.
 */
public final class KindSchema {
    /** The note that holds the {@link #keyRule}. */
    public static final String KEY_RULE = "__keys__";

    /** Starts the name of each note that {@link #withPosition} writes. */
    public static final String POSITION = "__position__";

    final String kind;
    // Only a copy that nobody has seen yet is changed.
    final Set<String> owners = new TreeSet<>();
    final Set<Index> indexes = new LinkedHashSet<>();
    final Map<String, String> references = new TreeMap<>();
    final Map<String, Object> defaults = new TreeMap<>();
    final Map<String, List<String>> formerNames = new TreeMap<>();
    final Map<String, String> notes = new TreeMap<>();
    final Set<String> keepingNull = new TreeSet<>();
    final Map<String, Class<?>> types = new TreeMap<>();
    final Map<String, Collation> collations = new TreeMap<>();
    final Set<String> onDemand = new TreeSet<>();
    final Set<String> singleValued = new TreeSet<>();
    boolean located;
    KindFeatures features = KindFeatures.NONE;

    private KindSchema(String kind) {
        this.kind = kind;
    }

    public static KindSchema of(String kind) {
        return new KindSchema(kind);
    }

    private KindSchema changed(Consumer<KindSchema> change) {
        KindSchema copy = withNames(UnaryOperator.identity());
        change.accept(copy);
        return copy;
    }

    /** The same declarations for properties of other names. */
    public KindSchema withNames(UnaryOperator<String> names) {
        KindSchema copy = new KindSchema(kind);
        copy.located = located;
        copy.features = features.withNames(names);
        copy.owners.addAll(owners);
        indexes.forEach(index -> copy.indexes.add(index.withNames(names)));
        keepingNull.forEach(name -> copy.keepingNull.add(names.apply(name)));
        onDemand.forEach(name -> copy.onDemand.add(names.apply(name)));
        singleValued.forEach(name -> copy.singleValued.add(names.apply(name)));
        references.forEach((name, target) -> copy.references.put(names.apply(name), target));
        defaults.forEach((name, value) -> copy.defaults.put(names.apply(name), value));
        types.forEach((name, type) -> copy.types.put(names.apply(name), type));
        collations.forEach((name, collation) -> copy.collations.put(names.apply(name), collation));
        formerNames.forEach((name, former) -> copy.formerNames.put(names.apply(name), former));
        notes.forEach((name, text) -> copy.notes.put(names.apply(name), text));
        return copy;
    }

    public String kind() {
        return kind;
    }

    /** The kinds that own their children of this kind: such a child needs its parent, and is deleted with it. */
    public Set<String> owners() {
        return Collections.unmodifiableSet(owners);
    }

    public KindSchema ownedBy(String owner) {
        return changed(copy -> copy.owners.add(owner));
    }

    /** Whether ids are unique across parents, so that {@link Operations#locateAll} finds an entity by id. */
    public boolean located() {
        return located;
    }

    public KindSchema locatedById() {
        return changed(copy -> copy.located = true);
    }

    public Set<Index> indexes() {
        return Collections.unmodifiableSet(indexes);
    }

    public KindSchema withIndex(Index index) {
        if (!index.kind().equals(kind)) {
            throw new IllegalArgumentException("The index " + index + " is not on kind " + kind + ".");
        }
        return changed(copy -> copy.indexes.add(index));
    }

    public KindSchema withoutIndexes(Predicate<Index> dropped) {
        return changed(copy -> copy.indexes.removeIf(dropped));
    }

    /** The properties that {@link #withIndexOnDemand} named. */
    public Set<String> onDemand() {
        return Collections.unmodifiableSet(onDemand);
    }

    /**
     * Leaves a property without an index of its own, unless that has entries already. Once queries keep reading much for
     * want of an index on it, alone or with other properties, the datastore builds one.
     */
    public KindSchema withIndexOnDemand(String property) {
        return changed(copy -> copy.onDemand.add(property));
    }

    /** The properties that {@link #withSingleValue} named. */
    public Set<String> singleValued() {
        return Collections.unmodifiableSet(singleValued);
    }

    /**
     * Says that a property holds one plain value, and no list. Several such properties may share an index that is built on
     * demand, and a query that {@linkplain Query#needing needs} one may take its value from an index, default included.
     */
    public KindSchema withSingleValue(String property) {
        return changed(copy -> copy.singleValued.add(property));
    }

    /**
     * For a property, the kind that its keys refer to. A target must exist, and cannot be deleted while it is referred
     * to. A reference to a located kind is the target's key without its parent.
     */
    public Map<String, String> references() {
        return Collections.unmodifiableMap(references);
    }

    public KindSchema withReference(String property, String targetKind) {
        return changed(copy -> copy.references.put(property, targetKind));
    }

    /** Has a delete, by any writer, change the entities of this kind that refer to its entity. */
    public KindSchema onDelete(DeleteRule rule) {
        return withNote(rule.noteName(), rule.noteText());
    }

    /**
     * Says that entities of this kind are elements of lists. When one is deleted, those after it move up.
     *
     * @param property holds an entity's position, an integer
     * @param list the property that refers to the entity whose list it is in; null if that is its parent
     */
    public KindSchema withPosition(String property, @Nullable String list) {
        return withNote(POSITION + property, list == null ? property : property + "\t" + list);
    }

    /** For a property, the value that queries see where it is missing; and where it is null, unless it {@link #keepsNull}. */
    public Map<String, Object> defaults() {
        return Collections.unmodifiableMap(defaults);
    }

    public KindSchema withDefault(String property, Object value) {
        return changed(copy -> {
            copy.defaults.put(property, requireNonNull(Values.single(value)));
            copy.keepingNull.remove(property);
        });
    }

    /** Like {@link #withDefault}, but a stored null stays null. */
    public KindSchema withDefaultWhenMissing(String property, Object value) {
        return withDefault(property, value).changed(copy -> copy.keepingNull.add(property));
    }

    public boolean keepsNull(String property) {
        return keepingNull.contains(property);
    }

    public Map<String, Class<?>> types() {
        return Collections.unmodifiableMap(types);
    }

    /**
     * Gives the class of a property's values, or of its elements. For a class of numbers, queries then compare numbers of
     * every class by value. While some entity holds a value of another sort, this datastore refuses to filter or sort by the property.
     */
    public KindSchema withType(String property, Class<?> type) {
        return changed(copy -> copy.types.put(property, Values.typeNamed(Values.typeName(type))));
    }

    public Map<String, Collation> collations() {
        return Collections.unmodifiableMap(collations);
    }

    /**
     * Has filters, sorts, declared indexes and unique values compare a property's text in a collation. Declaring another
     * builds those indexes anew, and fails without a change if two unique values would then be equal.
     */
    public KindSchema withCollation(String property, Collation collation) {
        return changed(copy -> copy.collations.put(property, collation));
    }

    /** For each property that {@link #withProperty} named, its former names, oldest first. */
    public Map<String, List<String>> formerNames() {
        return Collections.unmodifiableMap(formerNames);
    }

    /**
     * Names a property that this program uses. The datastore that it is declared through goes on calling it so, even if
     * another program renames it. It has no default, collation, reference, delete rule or index on demand but what this schema gives it.
     *
     * @param property its name, dotted if it lies in an embedded entity
     * @param former what the last part of that name was before, oldest first; this renames the stored property
     */
    public KindSchema withProperty(String property, String... former) {
        return changed(copy -> copy.formerNames.put(property, List.of(former)));
    }

    /** Text that the catalog keeps for whoever maps the kind. A note that is named as a property is renamed with it. */
    public Map<String, String> notes() {
        return Collections.unmodifiableMap(notes);
    }

    public KindSchema withNote(String name, String text) {
        return changed(copy -> copy.notes.put(name, text));
    }

    /**
     * The words for how a mapper makes this kind's keys, or null. A datastore through which one rule was declared refuses
     * to write or query the kind once the catalog has another.
     */
    public @Nullable String keyRule() {
        return notes.get(KEY_RULE);
    }

    public KindFeatures features() {
        return features;
    }

    /** Adds features, each in the place of any of its sort. */
    public KindSchema withFeatures(KindFeatures more) {
        return changed(copy -> copy.features = features.with(more));
    }

    /** Has every commit that changes an entity keep a revision of it, which {@link Operations#history} reads. */
    public KindSchema withHistory(HistoryLimit limit) {
        return withFeatures(new KindFeatures(limit, null, null, false));
    }

    /** Makes properties searchable by {@link Filter#search}. Whoever changes their text needs Lucene. */
    public KindSchema withSearch(SearchFields fields) {
        return withFeatures(new KindFeatures(null, fields, null, false));
    }

    /** Hides an entity and all that it owns from the instant in a property on, and deletes them later. */
    public KindSchema expiringAt(String property) {
        return withFeatures(new KindFeatures(null, null, property, false));
    }

    /** Has reads by key go through the cache. Declaring this starts a local one, unless the settings name another. */
    public KindSchema cached() {
        return withFeatures(new KindFeatures(null, null, null, true));
    }

    public KindSchema withNotes(Map<String, String> more) {
        return changed(copy -> copy.notes.putAll(more));
    }

    /** The parts that {@link #only} and {@link #without} pick from. */
    public enum Part {
        OWNERS("owners"),
        LOCATED("located"),
        REFERENCES("references"),
        DEFAULTS("defaults", "keepingNull"),
        NAMES("formerNames", "collations"),
        NOTES("notes"),
        ON_DEMAND("onDemand", "singleValued");

        @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
        private final Set<String> fields;

        Part(String... fields) {
            this.fields = Set.of(fields);
        }
    }

    /** A schema for the same kind with nothing but these parts. */
    public KindSchema only(Part... parts) {
        return keeping(field -> Stream.of(parts).anyMatch(part -> part.fields.contains(field)));
    }

    public KindSchema without(Part... parts) {
        return keeping(field -> Stream.of(parts).noneMatch(part -> part.fields.contains(field)));
    }

    private KindSchema keeping(Predicate<String> fields) {
        EmbeddedEntity.Builder kept = EmbeddedEntity.builder();
        toEmbedded().properties().forEach((field, value) -> {
            if (fields.test(field)) {
                kept.set(field, value);
            }
        });
        return fromEmbedded(kept.set("kind", kind).build());
    }

    /** The whole schema as a value, which is the same for equal schemas. Parts that are empty are left out. */
    public EmbeddedEntity toEmbedded() {
        return KindSchemaFields.write(this);
    }

    /** Reads what {@link #toEmbedded} gave. */
    public static KindSchema fromEmbedded(EmbeddedEntity parts) {
        return KindSchemaFields.read(parts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KindSchema schema && toEmbedded().equals(schema.toEmbedded());
    }

    @Override
    public int hashCode() {
        return kind.hashCode();
    }

    @Override
    public String toString() {
        return toEmbedded().properties().toString();
    }
}
