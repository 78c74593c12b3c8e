package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.ConstraintException.Rule;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.DeclaredIndex;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.NaturalIdMapping;

/** Derives what the catalog must hold for one kind: its owner, indexes, references and defaults. */
final class SchemaReader {
    private record Default(Object value, boolean keepsNull) {}

    /** @param marked whether {@code @Indexed} asks for an index from the start */
    private record Indexing(boolean allowed, boolean marked, boolean list) {}

    private final KindModel kind;
    private final Mapping mapping;
    private final BootMapping boot;
    private final ColumnTable columns;
    private final Set<Index> indexes = new LinkedHashSet<>();

    private final Set<String> onDemand = new TreeSet<>();
    private final Map<String, Boolean> singleValued = new TreeMap<>();

    private final Map<String, Set<Optional<Default>>> defaults = new TreeMap<>();
    private final Map<String, Set<Optional<String>>> references = new TreeMap<>();

    private final Map<String, Set<Optional<Class<?>>>> types = new TreeMap<>();
    private final Map<String, Set<Optional<Collation>>> collations = new TreeMap<>();
    private final Map<String, Set<String>> formerNames = new TreeMap<>();
    private final Map<Attribute, List<String>> copies = new HashMap<>();

    SchemaReader(KindModel kind, Mapping mapping, BootMapping boot, ColumnTable columns) {
        this.kind = kind;
        this.mapping = mapping;
        this.boot = boot;
        this.columns = columns;
    }

    KindSchema read() {
        Set<Attribute> seen = new HashSet<>();
        for (ClassModel type : kind.classes()) {
            for (List<Attribute> path : columns.leaves(type)) {
                if (seen.add(Attribute.last(path))) {
                    readLeaf(type, path);
                }
            }
            readTables(type);
            readNaturalId(type);
            columns.referenced(type).forEach(key -> addUnique(type, key));
        }
        if (!kind.collatedId().isEmpty()) {
            addUnique(
                    kind.root(),
                    kind.collatedId().stream().map(KindModel.IdAttribute::path).toList());
        }
        if (kind.classes().size() > 1) {
            indexes.add(Index.of(kind.name(), Sort.asc(KindModel.CLASS_PROPERTY)));
        }
        defaults.forEach((property, values) -> {
            if (values.size() > 1
                    || requireNonNull(types.get(property)).size() > 1
                    || requireNonNull(collations.get(property)).size() > 1) {
                kind.ambiguousProperties().add(property);
            }
        });
        addLookups();
        String owner = kind.ownerKind();
        KindSchema schema = owner == null
                ? KindSchema.of(kind.name())
                : KindSchema.of(kind.name()).ownedBy(owner);
        for (Index index : indexes) {
            schema = schema.withIndex(index);
        }
        for (String property : onDemand) {
            schema = schema.withIndexOnDemand(property);
        }
        for (Map.Entry<String, Boolean> single : singleValued.entrySet()) {
            if (single.getValue() && !kind.ambiguousProperties().contains(single.getKey())) {
                schema = schema.withSingleValue(single.getKey());
            }
        }
        for (Map.Entry<String, String> reference : agreed(references).entrySet()) {
            schema = schema.withReference(reference.getKey(), reference.getValue());
        }
        for (Map.Entry<String, Default> entry : agreed(defaults).entrySet()) {
            Default given = entry.getValue();
            schema = given.keepsNull
                    ? schema.withDefaultWhenMissing(entry.getKey(), given.value)
                    : schema.withDefault(entry.getKey(), given.value);
        }
        for (Map.Entry<String, Class<?>> type : agreed(types).entrySet()) {
            schema = schema.withType(type.getKey(), type.getValue());
        }
        for (Map.Entry<String, Collation> collation : agreed(collations).entrySet()) {
            schema = schema.withCollation(collation.getKey(), collation.getValue());
        }
        for (Map.Entry<String, Set<String>> names : formerNames.entrySet()) {
            schema = schema.withProperty(names.getKey(), names.getValue().toArray(String[]::new));
        }
        schema = new DeleteRuleReader(kind, mapping, columns).addTo(schema, copies);
        reserveNames();
        return kind.isLocated() ? schema.locatedById() : schema;
    }

    /** Unique values are what entities are looked up by, also by Kindred itself, and a unique index serves no query. */
    private void addLookups() {
        for (Index index : List.copyOf(indexes)) {
            List<Sort> lookedUp = index.columns().stream()
                    .filter(column -> index.unique() && onDemand.contains(Collation.propertyOf(column.property())))
                    .toList();
            if (!lookedUp.isEmpty()) {
                indexes.add(new Index(kind.name(), lookedUp, false, false));
            }
        }
        // The datastore builds an index of ids on demand only beside others.
        if (onDemand.isEmpty()
                && kind.isLocated()
                && kind.root().idAttributes().stream()
                        .anyMatch(id -> id.link() instanceof Link.ById && id.is(Trait.INDEXED))) {
            indexes.add(Index.of(kind.name(), Sort.asc(Query.ID)));
        }
    }

    /** An expando holds what is left. */
    private void reserveNames() {
        for (ClassModel type : kind.classes()) {
            List<Link.Rest> expandos = type.attributes().stream()
                    .map(Attribute::link)
                    .filter(Link.Rest.class::isInstance)
                    .map(Link.Rest.class::cast)
                    .toList();
            if (expandos.size() > 1) {
                throw new BootException(type + " has more than one @Expando. Keep one.");
            }
            expandos.forEach(rest -> formerNames.forEach((name, former) -> {
                rest.declared().add(name);
                if (!name.contains(".")) {
                    rest.declared().addAll(former);
                }
            }));
        }
    }

    private void readName(String dotted, Attribute attribute) {
        formerNames.computeIfAbsent(dotted, unused -> new LinkedHashSet<>()).addAll(columns.formerNames(attribute));
    }

    /** The properties for which all classes of the hierarchy give the same value. */
    private static <V> Map<String, V> agreed(Map<String, Set<Optional<V>>> given) {
        Map<String, V> agreed = new HashMap<>();
        given.forEach((property, values) -> {
            if (values.size() == 1) {
                values.iterator().next().ifPresent(value -> agreed.put(property, value));
            }
        });
        return agreed;
    }

    private void readLeaf(ClassModel type, List<Attribute> path) {
        Attribute attribute = Attribute.last(path);
        if (attribute.link() instanceof Link.Computed) {
            return;
        }
        String property = Attribute.dottedProperty(path);
        Plural plural = attribute.plural();
        String dotted = "";
        for (Attribute step : attribute.link() instanceof Link.Rest || attribute.link() instanceof Link.ById
                ? List.<Attribute>of()
                : path) {
            dotted += (dotted.isEmpty() ? "" : ".") + step.storedName();
            readName(dotted, step);
            if (step.value() instanceof ValueModel.Embedded) {
                types.computeIfAbsent(dotted, unused -> new HashSet<>()).add(Optional.of(EmbeddedEntity.class));
            }
        }
        if (columns.isUnique(attribute)) {
            String column = uniqueColumnFor(type, path);
            String sorted = collated(
                    plural != null && plural.hasEntries() ? column + "." + Plural.ENTRY_VALUE : column, path, false);
            indexes.add(Index.of(kind.name(), Sort.asc(sorted)).asUnique());
            readConstraintName(Rule.UNIQUE, List.of(sorted), type, List.of(path));
        }
        if (plural == null && attribute.target() != null && !attribute.isKeptByTargets()) {
            readConstraintName(Rule.REFERENCE, Stream.ofNullable(property).toList(), type, List.of(path));
        }
        Indexing indexing = new Indexing(
                attribute.is(Trait.INDEXED), path.stream().anyMatch(columns::isMarkedIndexed), plural != null);
        if (attribute.link() instanceof Link.ById && kind.isLocated() && indexing.marked) {
            indexes.add(Index.of(kind.name(), Sort.asc(Query.ID)));
        }
        if (property == null) {
            return;
        }
        if (plural != null && plural.hasEntries()) {
            readValue(property + "." + Plural.ENTRY_KEY, requireNonNull(plural.key()), indexing);
            readValue(property + "." + Plural.ENTRY_VALUE, attribute.value(), indexing);
        } else {
            readValue(property, attribute.value(), indexing);
        }
    }

    private void readValue(String property, ValueModel value, Indexing indexing) {
        if (value instanceof ValueModel.Embedded embedded) {
            for (Attribute inner : embedded.attributes()) {
                readName(property + "." + inner.property(), inner);
                readValue(
                        property + "." + inner.property(),
                        inner.value(),
                        new Indexing(
                                inner.is(Trait.INDEXED),
                                indexing.marked || columns.isMarkedIndexed(inner),
                                indexing.list || inner.plural() != null));
            }
            return;
        }
        // Inverse collections, delete rules and constraints all follow a reference backwards.
        if (indexing.allowed && (indexing.marked || value instanceof ValueModel.Reference)) {
            indexes.add(Index.of(kind.name(), Sort.asc(property)));
        }
        if (indexing.allowed && !indexing.marked) {
            onDemand.add(property);
        }
        collations
                .computeIfAbsent(property, unused -> new HashSet<>())
                .add(Optional.of(collationOf(value)).filter(own -> own != Collation.BINARY));
        Class<?> type = value instanceof ValueModel.Basic basic ? basic.codec().storedType() : Key.class;
        singleValued.merge(property, !indexing.list && type != List.class, Boolean::logicalAnd);
        types.computeIfAbsent(property, unused -> new HashSet<>())
                .add(type == List.class ? Optional.empty() : Optional.of(type));
        defaults.computeIfAbsent(property, unused -> new HashSet<>())
                .add(
                        value instanceof ValueModel.Basic basic && basic.whenMissing() != null && type != List.class
                                ? Optional.of(new Default(basic.whenMissing(), basic.fallback() == null))
                                : Optional.empty());
        references
                .computeIfAbsent(property, unused -> new HashSet<>())
                .add(
                        value instanceof ValueModel.Reference reference && !reference.mayDangle()
                                ? Optional.of(reference.target().kind().name())
                                : Optional.empty());
    }

    private void readTables(ClassModel type) {
        for (DeclaredIndex<List<Attribute>> index : DeclaredIndex.of(
                type.name(),
                boot.annotations(type.javaType()).annotated(),
                new IndexTargets(mapping, boot, columns).of(type),
                boot.refusals)) {
            if (index.unique()) {
                addUnique(
                        type,
                        index.parts().stream()
                                .map(part -> part.target().attribute())
                                .toList(),
                        index.parts().stream()
                                .map(part -> collated(
                                        uniqueColumnFor(type, part.target().attribute()),
                                        part.target().attribute(),
                                        part.ignoresCase())));
            }
            List<Sort> sorts = index.sorts().stream()
                    .map(part -> new Sort(
                            collated(
                                    columnFor(part.target().attribute()),
                                    part.target().attribute(),
                                    part.ignoresCase()),
                            part.descending()))
                    .toList();
            if (!sorts.isEmpty()) {
                indexes.add(new Index(kind.name(), sorts, index.byAncestor(), false));
            }
        }
    }

    private void readNaturalId(ClassModel type) {
        NaturalIdMapping naturalId = mapping.of(type).persister().getNaturalIdMapping();
        if (naturalId != null && type.superclass() == null) {
            Set<String> names = naturalId.getNaturalIdAttributes().stream()
                    .map(AttributeMapping::getAttributeName)
                    .collect(Collectors.toSet());
            addUnique(
                    type,
                    columns.leaves(type).stream()
                            .filter(path -> names.contains(path.get(0).name()))
                            .toList());
        }
    }

    private void addUnique(ClassModel type, List<List<Attribute>> paths) {
        addUnique(type, paths, paths.stream().map(path -> collated(uniqueColumnFor(type, path), path, false)));
    }

    private static Collation collationOf(ValueModel value) {
        return value instanceof ValueModel.Basic basic ? basic.collation() : Collation.BINARY;
    }

    /** The catalog knows no collation for a copy, or for a property that sibling classes disagree on, so an index names it. */
    private static String collated(String column, List<Attribute> path, boolean ignoresCase) {
        Collation own = collationOf(Attribute.last(path).value());
        return (own == Collation.BINARY && ignoresCase ? Collation.IGNORE_CASE : own).column(column);
    }

    private void addUnique(ClassModel type, List<List<Attribute>> paths, Stream<String> columnNames) {
        List<String> names = columnNames.distinct().toList();
        if (!names.contains(Query.KEY) && !names.contains(Query.ID)) {
            indexes.add(new Index(kind.name(), names.stream().map(Sort::asc).toList(), false, true));
            readConstraintName(Rule.UNIQUE, names, type, paths);
        }
    }

    private void readConstraintName(Rule rule, List<String> properties, ClassModel type, List<List<Attribute>> paths) {
        mapping.constraintNames()
                .add(
                        rule,
                        kind.name(),
                        properties,
                        boot.entity(mapping.of(type).persister().getEntityName()),
                        paths.stream()
                                .flatMap(path -> columns.of(Attribute.last(path)).stream())
                                .toList());
    }

    /** Sibling classes may each have a column of one name in a table of their own, and then each gets its own copy. */
    private String uniqueColumnFor(ClassModel type, List<Attribute> path) {
        String property = columnFor(path);
        boolean shared = Attribute.last(path).plural() == null
                && property.equals(Attribute.dottedProperty(path))
                && kind.classes().stream()
                        .flatMap(other -> columns.leaves(other).stream())
                        .anyMatch(other -> property.equals(Attribute.dottedProperty(other))
                                && !columns.of(Attribute.last(other)).equals(columns.of(Attribute.last(path))));
        if (!shared) {
            return property;
        }
        String name = StoredNames.hidden(type.storedName() + "." + property);
        addCopy(type, name, path);
        return name;
    }

    private void addCopy(ClassModel type, String name, List<Attribute> path) {
        copies.computeIfAbsent(Attribute.last(path), unused -> new ArrayList<>())
                .add(name);
        List<Attribute> copy = List.of(new Attribute(
                name, new Link.ByProperty(name), Attribute.last(path).value(), null, Set.of()));
        type.withSubclasses()
                .forEach(each -> each.mirrors()
                        .add(new ClassModel.Mirror(copy, entity -> Attribute.read(path, kind, entity, entity))));
    }

    private String columnFor(List<Attribute> path) {
        if (Attribute.last(path).link() instanceof Link.Parent) {
            addCopy(kind.root(), StoredNames.OWNER, path);
            return StoredNames.OWNER;
        }
        return Objects.requireNonNullElse(Attribute.dottedProperty(path), kind.isLocated() ? Query.ID : Query.KEY);
    }
}
