package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.DiscriminatorValue;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Breaks the values of one entity class, or of a collection's elements, into their columns. */
final class ValueColumns {
    private final Mapping mapping;
    private final ColumnTable columns;
    private final ClassModel type;

    /**
     * The columns of one value.
     *
     * @param byOtherColumns whether it is a reference to something other than its target's id
     */
    record Leaf(List<Attribute> path, ValueModel value, List<ColumnValue> columns, boolean byOtherColumns) {}

    ValueColumns(Mapping mapping, ColumnTable columns, ClassModel type) {
        this.mapping = mapping;
        this.columns = columns;
        this.type = type;
    }

    static List<SelectableMapping> selectables(ModelPart part) {
        List<SelectableMapping> found = new ArrayList<>();
        part.forEachSelectable((index, column) -> found.add(column));
        return found.isEmpty() && part instanceof SelectableMapping column ? List.of(column) : found;
    }

    /** The stored form of a class's discriminator, or null if it has no one value. */
    static @Nullable Object discriminatorOf(EntityPersister persister) {
        return !(persister.getDiscriminatorValue() instanceof DiscriminatorValue.Literal literal)
                ? null
                : literal.value() instanceof Number number
                        ? (Object) number.longValue()
                        : literal.value().toString();
    }

    /** The class's single values, hidden ones first, since they are what writes a column that they share. */
    List<Leaf> ofEntity() {
        List<Leaf> leaves = new ArrayList<>();
        columns.leaves(type).stream().filter(columns::isHidden).forEach(path -> add(path, false, leaves));
        Stream.concat(type.idAttributes().stream(), type.attributes().stream())
                .forEach(attribute -> add(List.of(attribute), false, leaves));
        return leaves;
    }

    private void add(List<Attribute> path, boolean inElement, List<Leaf> leaves) {
        Attribute attribute = Attribute.last(path);
        if (attribute.plural() == null && (attribute.property() != null || attribute.link() instanceof Link.Parent)) {
            ModelPart part = columns.part(attribute);
            if (part == null && attribute.target() != null && !inElement) {
                // A reference in a join table.
                part = mapping.of(type).persister().findByPath(Attribute.dottedName(path));
            }
            add(path, attribute.value(), part, columns.targetOf(attribute), inElement, leaves);
        }
    }

    /**
     * Adds the leaves of a value.
     *
     * @param referenced what a reference refers to, if not its target's id
     */
    void add(
            List<Attribute> path,
            ValueModel value,
            @Nullable ModelPart part,
            @Nullable ModelPart referenced,
            boolean inElement,
            List<Leaf> leaves) {
        if (value instanceof ValueModel.Embedded embedded && embedded.document()) {
            leaves.add(new Leaf(path, value, List.of(document(embedded, sourceOf(path, value, inElement))), false));
        } else if (value instanceof ValueModel.Embedded embedded) {
            embedded.attributes().forEach(inner -> add(PropertyPaths.plus(path, inner), inElement, leaves));
        } else if (part != null && value instanceof ValueModel.Basic basic) {
            leaves.add(new Leaf(
                    path,
                    value,
                    List.of(new ColumnValue(
                            selectables(part).get(0),
                            sourceOf(path, value, inElement),
                            basic.codec(),
                            List.of(),
                            basic.collation())),
                    false));
        } else if (part != null && part.getJdbcTypeCount() > 0) {
            leaves.add(
                    reference(path, (ValueModel.Reference) value, sourceOf(path, value, inElement), part, referenced));
        }
    }

    private ColumnValue document(ValueModel.Embedded embedded, ColumnSource source) {
        List<Leaf> fields = new ArrayList<>();
        embedded.attributes().forEach(inner -> add(List.of(inner), true, fields));
        return new ColumnValue(
                mapping.of(embedded).getAggregateMapping(),
                source,
                null,
                fields.stream().flatMap(field -> field.columns().stream()).toList(),
                Collation.BINARY);
    }

    private ColumnSource sourceOf(List<Attribute> path, ValueModel value, boolean inElement) {
        List<String> names = path.stream().map(Attribute::storedName).toList();
        ValueModel.Basic basic = value instanceof ValueModel.Basic found ? found : null;
        if (inElement) {
            return new ColumnSource.Element(names, basic == null ? null : basic.fallback());
        }
        if (Attribute.last(path).link() instanceof Link.Parent) {
            KindModel parent = ((ValueModel.Reference) value).target().kind();
            return new ColumnSource.Parent(parent.name(), parent.isLocated());
        }
        return new ColumnSource.StoredProperty(
                names,
                basic == null ? null : basic.whenMissing(),
                basic == null || basic.fallback() == null,
                !type.kind().ambiguousProperties().contains(String.join(".", names))
                        && (basic == null || basic.codec().fromText() == null));
    }

    /** The columns that hold the id of a row's own entity. */
    static Leaf ownId(ClassModel type, List<SelectableMapping> key) {
        return new Leaf(
                List.of(), new ValueModel.Reference(type, false), idParts(ownKey(type), type.kind(), key), false);
    }

    /** The foreign key by which a collection's row names the entity that holds it. */
    Leaf holder(ModelPart key, @Nullable ModelPart referenced) {
        return reference(List.of(), new ValueModel.Reference(type, false), ownKey(type), key, referenced);
    }

    private static ColumnSource ownKey(ClassModel type) {
        return new ColumnSource.OwnKey(type.kind().isLocated());
    }

    /** The columns of a foreign key. */
    private Leaf reference(
            List<Attribute> path,
            ValueModel.Reference value,
            ColumnSource reference,
            ModelPart key,
            @Nullable ModelPart referenced) {
        List<SelectableMapping> own = selectables(key);
        KindModel kind = value.target().kind();
        if (referenced == null) {
            return new Leaf(path, value, idParts(reference, kind, own), false);
        }
        List<SelectableMapping> targets = selectables(referenced);
        List<ColumnValue> found = new ArrayList<>();
        for (int i = 0; i < own.size(); i++) {
            ColumnValue target = new ValueColumns(mapping, columns, value.target()).named(targets.get(i));
            found.add(new ColumnValue(
                    own.get(i),
                    reference instanceof ColumnSource.OwnKey
                            ? target.source()
                            : new ColumnSource.TargetValue(reference, kind.isLocated(), target.source()),
                    target.codec(),
                    List.of(),
                    target.collation()));
        }
        return new Leaf(path, value, found, true);
    }

    private static List<ColumnValue> idParts(ColumnSource reference, KindModel kind, List<SelectableMapping> own) {
        return IntStream.range(0, own.size())
                .mapToObj(i -> idPart(reference, kind, i, own.get(i)))
                .toList();
    }

    private static ColumnValue idPart(ColumnSource reference, KindModel kind, int position, SelectableMapping column) {
        ColumnSource part = new ColumnSource.IdPart(reference, kind.ids().format(), position);
        BasicCodec codec = kind.ids().parts().get(position);
        for (KindModel.IdAttribute attribute : kind.collatedId()) {
            if (attribute.first() == position
                    && Attribute.last(attribute.path()).value() instanceof ValueModel.Basic basic) {
                ColumnSource copy = new ColumnSource.StoredProperty(
                        attribute.path().stream().map(Attribute::storedName).toList(), null, true, true);
                return new ColumnValue(
                        column,
                        part,
                        codec,
                        List.of(),
                        basic.collation(),
                        reference instanceof ColumnSource.OwnKey
                                ? copy
                                : new ColumnSource.TargetValue(reference, kind.isLocated(), copy));
            }
        }
        return new ColumnValue(column, part, codec, List.of(), kind.collationOfIdPart(position));
    }

    /** The column of this class that a foreign key refers to. */
    private ColumnValue named(SelectableMapping wanted) {
        String name = ColumnTable.TableColumn.of(wanted).name();
        Stream<ColumnValue> id =
                ownId(type, selectables(mapping.of(type).persister().getIdentifierMapping())).columns().stream();
        Stream<ColumnValue> others = columns.leaves(type).stream()
                .filter(path -> columns.of(Attribute.last(path)).stream()
                        .anyMatch(column -> column.name().equals(name)))
                .flatMap(path -> {
                    List<Leaf> leaves = new ArrayList<>();
                    add(path, false, leaves);
                    return leaves.stream().flatMap(leaf -> leaf.columns().stream());
                });
        return Stream.concat(id, others)
                .filter(column ->
                        ColumnTable.TableColumn.of(column.selectable()).name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BootException(
                        "A foreign key refers to the column " + name + ", which no attribute of " + type + " maps."));
    }
}
