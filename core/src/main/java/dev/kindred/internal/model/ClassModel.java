package dev.kindred.internal.model;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.table.EntityReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entity class. It is filled in at boot and constant afterwards. */
public final class ClassModel {
    private final String name;
    private final List<String> names;
    private final Class<?> javaType;
    private final KindModel kind;
    private final @Nullable ClassModel superclass;
    private final List<Attribute> idAttributes = new ArrayList<>();
    private final List<Attribute> attributes = new ArrayList<>();
    private final List<Mirror> mirrors = new ArrayList<>();
    private final List<Lookup> lookups = new ArrayList<>();
    private final Map<Attribute, SharedColumn> sharedColumns = new HashMap<>();
    private final List<Attribute> requiredLinks = new ArrayList<>();
    private final List<ColumnMapping> columns = new ArrayList<>();
    private final List<String> idColumns = new ArrayList<>();
    private TableMapping.RowSource rows = new TableMapping.RowSource("", true, null);
    private @Nullable Attribute version;
    private volatile @Nullable List<List<Attribute>> setOnUpdate;

    /** Where an attribute's stored value also goes, because a collection of another class maps the same column. */
    public record SharedColumn(Attribute into, BasicCodec.Conversion value) {}

    /**
     * A value that is not written from its own attribute but follows from others, as when two attributes map one
     * column. It is stored all the same, so that loads and queries need know nothing of this.
     *
     * @param path the attribute; a {@link Link.Parent} decides where the entity lies
     * @param value gives the stored form from the entity, whose key's parent is its owner's reference or key
     */
    public record Mirror(List<Attribute> path, Function<Entity, @Nullable Object> value) {}

    /**
     * A superclass must be created before its subclasses.
     *
     * @param names any former entity names, oldest first, and then the present one
     */
    public ClassModel(List<String> names, Class<?> javaType, KindModel kind, @Nullable ClassModel superclass) {
        this.name = names.get(names.size() - 1);
        this.names = names;
        this.javaType = javaType;
        this.kind = kind;
        this.superclass = superclass;
        kind.add(this);
    }

    /** The entity name, as JPQL spells it. */
    public String name() {
        return name;
    }

    /** Every entity name that the class has had. */
    public List<String> names() {
        return names;
    }

    /** The name that stored entities have, which stays the first. */
    public String storedName() {
        return names.get(0);
    }

    public Class<?> javaType() {
        return javaType;
    }

    public KindModel kind() {
        return kind;
    }

    public @Nullable ClassModel superclass() {
        return superclass;
    }

    /** Whether this is {@code other} or one of its subclasses. */
    public boolean isA(ClassModel other) {
        return equals(other) || (superclass != null && superclass.isA(other));
    }

    public Stream<ClassModel> withSubclasses() {
        return kind.classes().stream().filter(type -> type.isA(this));
    }

    /** The attributes marked as the id: a basic one, an embedded one, or one for each part of an id class. */
    public List<Attribute> idAttributes() {
        return idAttributes;
    }

    /** The other attributes, inherited ones included. A subclass shares its superclass's instances. */
    public List<Attribute> attributes() {
        return attributes;
    }

    /** The ways to the attributes whose columns have {@code ON UPDATE}. */
    List<List<Attribute>> setOnUpdate() {
        List<List<Attribute>> known = setOnUpdate;
        if (known == null) {
            known = Attribute.leaves(attributes)
                    .filter(path -> Attribute.last(path).plural() == null
                            && ColumnRules.of(Attribute.last(path).value()).onUpdate() != null)
                    .toList();
            setOnUpdate = known;
        }
        return known;
    }

    public TableMapping table() {
        return new TableMapping(names, kind.root().name, javaType, rows);
    }

    public void setRows(TableMapping.RowSource inTable) {
        rows = inTable;
    }

    /** Where its values would lie in SQL, inherited ones included. */
    public List<ColumnMapping> columns() {
        return columns;
    }

    /** In the order of the id's parts. */
    public List<String> idColumns() {
        return idColumns;
    }

    public List<Mirror> mirrors() {
        return mirrors;
    }

    /** The reference to an entity's owner, which follows from its other values where the relation shares their columns. */
    public @Nullable Key ownerOf(Entity entity, @Nullable Key given) {
        Key owner = given;
        for (Mirror mirror : mirrors) {
            if (Attribute.last(mirror.path).link() instanceof Link.Parent) {
                owner = (Key) mirror.value.apply(entity);
            }
        }
        return owner;
    }

    /** An entity of this class with every value that follows from others. */
    public Entity withMirrors(Entity placed) {
        Entity entity = placed;
        for (Mirror mirror : mirrors) {
            if (Attribute.last(mirror.path).property() != null) {
                entity = PropertyPaths.with(entity, mirror.path, mirror.value.apply(placed));
            }
        }
        return entity;
    }

    public List<Lookup> lookups() {
        return lookups;
    }

    /** An entity of this class with every value that follows from the targets of its foreign keys. */
    public Entity withLookups(Entity stored, EntityReader reader) {
        Entity entity = stored;
        for (Lookup lookup : lookups) {
            entity = lookup.fill(entity, reader);
        }
        return entity;
    }

    /** The ways to the values that follow from others. */
    public Stream<List<Attribute>> derived() {
        return Stream.concat(
                mirrors.stream().map(Mirror::path),
                lookups.stream().map(lookup -> lookup.group().path()));
    }

    /** The links that other classes' collections keep in this one, and that may not be null. */
    public List<Attribute> requiredLinks() {
        return requiredLinks;
    }

    public Map<Attribute, SharedColumn> sharedColumns() {
        return sharedColumns;
    }

    public @Nullable Attribute version() {
        return version;
    }

    public void setVersion(@Nullable Attribute attribute) {
        version = attribute;
    }

    /** An attribute of this class by name, id attributes included. */
    public @Nullable Attribute attribute(String attributeName) {
        Attribute found = Attribute.named(attributes, attributeName);
        return found != null ? found : Attribute.named(idAttributes, attributeName);
    }

    /** The attributes along a dotted name that leads through embeddables; empty if there is no such attribute. */
    public List<Attribute> path(String dotted) {
        return pathFrom(this::attribute, dotted);
    }

    public static List<Attribute> pathFrom(Function<String, @Nullable Attribute> first, String dotted) {
        List<Attribute> path = new ArrayList<>();
        Function<String, @Nullable Attribute> lookUp = first;
        for (String step : dotted.split("\\.", -1)) {
            Attribute attribute = lookUp.apply(step);
            if (attribute == null) {
                return List.of();
            }
            path.add(attribute);
            lookUp = attribute.value() instanceof ValueModel.Embedded embedded ? embedded::attribute : unused -> null;
        }
        return path;
    }

    /** The entities of this class and its subclasses. */
    public Query query() {
        Query all = Query.kind(kind.name());
        if (superclass == null) {
            return all;
        }
        List<String> wanted =
                withSubclasses().flatMap(type -> type.names.stream()).toList();
        return all.where(Filter.in(KindModel.CLASS_PROPERTY, wanted));
    }

    @Override
    public String toString() {
        return name;
    }
}
