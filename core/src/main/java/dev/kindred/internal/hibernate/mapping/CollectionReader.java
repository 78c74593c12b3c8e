package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.ownership.Ownership;
import dev.kindred.internal.rules.StoredNames;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinColumns;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.MapKey;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.OrderBy;
import jakarta.persistence.OrderColumn;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.metamodel.CollectionClassification;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.persister.collection.CollectionPersister;

/** Reads collection attributes. What names other classes' attributes is filled in once those are all read. */
final class CollectionReader {
    private final AttributeReader attributes;
    private final ToOneReader toOnes;
    private final BootMapping boot;
    private final ColumnTable columns;
    private final Map<Attribute, Declaration> sources = new HashMap<>();

    private record Declaration(PluralAttributeMapping mapping, Annotations annotations, String where) {}

    CollectionReader(AttributeReader attributes, ToOneReader toOnes, BootMapping boot, ColumnTable columns) {
        this.attributes = attributes;
        this.toOnes = toOnes;
        this.boot = boot;
        this.columns = columns;
    }

    Attribute read(AttributeContext context, PluralAttributeMapping mapping, Annotations annotations, boolean indexed) {
        String name = mapping.getAttributeName();
        if (context.inElement()) {
            throw new BootException(
                    context.describe(name) + " is a collection inside a collection. Make its holder an entity.");
        }
        if (ValueColumns.selectables(mapping.getKeyDescriptor().getKeyPart()).stream()
                .anyMatch(SelectableMapping::isFormula)) {
            throw ToOneReader.byFormula(context.describe(name));
        }
        Plural.Shape shape = shapeOf(mapping);
        ValueModel element = attributes.element(context, name, mapping.getElementDescriptor(), annotations, indexed);
        ValueModel key = shape == Plural.Shape.MAP
                ? attributes.element(context, name, mapping.getIndexDescriptor(), Annotations.NONE, indexed)
                : null;
        Link link = element instanceof ValueModel.Reference reference
                ? linkTo(reference.target(), context, mapping, annotations)
                : new Link.ByProperty(name);
        Set<Trait> traits = AttributeReader.traits(
                element instanceof ValueModel.Embedded || (indexed && !annotations.has(Lob.class)));
        if (!mapping.getCollectionDescriptor().isLazy()) {
            traits.add(Trait.EAGER);
        }
        if (annotations.ignoresMissingTarget()) {
            traits.add(Trait.IGNORES_MISSING_TARGET);
        }
        boolean inTargets = !(link instanceof Link.ByProperty);
        boolean readOnly = annotations.has(JoinColumn.class, join -> !join.insertable() && !join.updatable());
        if (inTargets && annotations.mappedBy().isEmpty() && !readOnly) {
            traits.add(Trait.PLACES_TARGETS);
        }
        boolean storesKeys =
                shape == Plural.Shape.LIST || (shape == Plural.Shape.MAP && !annotations.has(MapKey.class));
        if (storesKeys && inTargets && annotations.has(ManyToMany.class)) {
            throw new BootException(
                    context.describe(name)
                            + " is the inverse side of a many-to-many, which cannot keep positions or keys. Use @OrderBy or @MapKey.");
        }
        String keyProperty = storesKeys && inTargets ? StoredNames.hiddenKey(context.describe(name)) : null;
        Attribute attribute = new Attribute(
                name, link, element, new Plural(shape, key, new ArrayList<>(), keyProperty, new ArrayList<>()), traits);
        sources.put(attribute, new Declaration(mapping, annotations, context.describe(name)));
        if (!inTargets) {
            CollectionConstraints.read(attribute, mapping, annotations, columns, context.describe(name));
        }
        return attribute;
    }

    private static Plural.Shape shapeOf(PluralAttributeMapping mapping) {
        CollectionClassification classification =
                mapping.getMappedType().getCollectionSemantics().getCollectionClassification();
        return switch (classification) {
            case BAG, ID_BAG -> Plural.Shape.BAG;
            case LIST, ARRAY -> Plural.Shape.LIST;
            case SET, SORTED_SET, ORDERED_SET -> Plural.Shape.SET;
            case MAP, SORTED_MAP, ORDERED_MAP -> Plural.Shape.MAP;
        };
    }

    private Link linkTo(
            ClassModel target, AttributeContext context, PluralAttributeMapping mapping, Annotations annotations) {
        String name = mapping.getAttributeName();
        Ownership.OwnedKind ownedKind = boot.ownership().of(target.kind().name());
        String mappedBy = annotations.mappedBy();
        if (ownedKind != null && context.isAmong(ownedKind.down(), name)) {
            return new Link.Children();
        }
        if (mappedBy.isEmpty()) {
            return mapping.getCollectionDescriptor().isOneToMany()
                    ? new Link.Referrers(StoredNames.hidden(context.describe(name)))
                    : new Link.ByProperty(name);
        }
        EntityMappingType targetType = ((EntityValuedModelPart) mapping.getElementDescriptor()).getEntityMappingType();
        ModelPart other = targetType.findByPath(mappedBy);
        if (other instanceof org.hibernate.metamodel.mapping.DiscriminatedAssociationModelPart) {
            throw new BootException(context.describe(name)
                    + " is mapped by an @Any, which Kindred follows only from its own side. Use a query.");
        }
        if (other instanceof PluralAttributeMapping plural) {
            boolean hasEntries = shapeOf(plural) == Plural.Shape.MAP
                    && !boot.annotations(
                                    plural.getDeclaringType()
                                            .getMappedJavaType()
                                            .getJavaTypeClass(),
                                    plural.getAttributeName())
                            .has(MapKey.class);
            return new Link.Referrers(hasEntries ? mappedBy + "." + Plural.ENTRY_VALUE : mappedBy);
        }
        // It may be mapped by a plain column, which a hidden reference then mirrors.
        return other instanceof BasicValuedModelPart
                ? new Link.Referrers(StoredNames.hidden(context.describe(name)))
                : toOnes.referrers(targetType, mappedBy);
    }

    CollectionPersister complete(Attribute attribute, ClassModel owner) {
        Declaration source = requireNonNull(sources.get(attribute));
        Plural plural = requireNonNull(attribute.plural());
        ClassModel target = attribute.target();
        MapKey mapKey = source.annotations().get(MapKey.class);
        if (mapKey != null) {
            plural.keyAttribute()
                    .addAll(
                            mapKey.name().isEmpty() && target != null
                                    ? target.idAttributes().subList(0, 1)
                                    : path(attribute, mapKey.name(), source));
        }
        OrderBy orderBy = source.annotations().get(OrderBy.class);
        if (orderBy != null
                && !Stream.of(orderBy.value().split(",", -1))
                        .allMatch(item -> addOrder(
                                attribute, new ArrayList<>(List.of(item.strip().split("\\s+")))))) {
            // It names a column or has more SQL, so it is read as an @SQLOrder.
            plural.orderBy().clear();
        }
        if (target != null && !(attribute.link() instanceof Link.ByProperty)) {
            addTargetSide(attribute, owner, target, source);
        }
        return source.mapping().getCollectionDescriptor();
    }

    /** Says whether the words are an attribute and a direction. */
    private static boolean addOrder(Attribute attribute, List<String> words) {
        String last = words.get(words.size() - 1);
        boolean descending = last.equalsIgnoreCase("desc");
        if (descending || last.equalsIgnoreCase("asc") || last.isEmpty()) {
            words.remove(words.size() - 1);
        }
        ClassModel target = attribute.target();
        List<Plural.ElementOrder> order = requireNonNull(attribute.plural()).orderBy();
        if (words.isEmpty() && target != null) {
            target.idAttributes().forEach(id -> addOrder(List.of(id), descending, order));
        } else if (words.isEmpty()) {
            order.add(new Plural.ElementOrder(List.of(), descending));
        } else {
            List<Attribute> path = pathIn(attribute, String.join(" ", words));
            if (path.isEmpty() || Attribute.last(path).hasFormula()) {
                return false;
            }
            addOrder(path, descending, order);
        }
        return true;
    }

    private static void addOrder(List<Attribute> path, boolean descending, List<Plural.ElementOrder> order) {
        if (Attribute.last(path).value() instanceof ValueModel.Embedded embedded) {
            embedded.attributes().forEach(part -> addOrder(PropertyPaths.plus(path, part), descending, order));
        } else {
            order.add(new Plural.ElementOrder(path, descending));
        }
    }

    /** Empty if the elements have no such attribute. */
    private static List<Attribute> pathIn(Attribute collection, String dotted) {
        ClassModel target = collection.target();
        return target != null
                ? target.path(dotted)
                : collection.value() instanceof ValueModel.Embedded embedded
                        ? ClassModel.pathFrom(embedded::attribute, dotted)
                        : List.of();
    }

    private static List<Attribute> path(Attribute collection, String dotted, Declaration source) {
        List<Attribute> path = pathIn(collection, dotted);
        if (path.isEmpty() || Attribute.last(path).is(Trait.TRANSFORMS_READS)) {
            throw new BootException(
                    "%s is keyed by '%s', which is no plain attribute of its elements. Name an attribute, not a column or SQL."
                            .formatted(source.where(), dotted));
        }
        return path;
    }

    /** Tells the elements' class of the columns that the collection keeps in its table. */
    private void addTargetSide(Attribute attribute, ClassModel owner, ClassModel target, Declaration source) {
        PluralAttributeMapping mapping = source.mapping();
        String mappedBy = source.annotations().mappedBy();
        List<Attribute> otherSide = mappedBy.isEmpty() ? List.of() : target.path(mappedBy);
        if (otherSide.isEmpty() || Attribute.last(otherSide).target() == null) {
            Set<Trait> traits = AttributeReader.traits(true);
            ToOneReader.addOnDelete(source.annotations(), traits);
            if (attribute.is(Trait.PLACES_TARGETS)) {
                traits.add(Trait.INSERTABLE);
                if (source.annotations().has(JoinColumn.class, join -> !join.nullable())
                        || source.annotations()
                                .has(
                                        JoinColumns.class,
                                        joins -> Stream.of(joins.value()).anyMatch(join -> !join.nullable()))) {
                    traits.add(Trait.REQUIRED);
                }
            }
            Link link = attribute.link() instanceof Link.Referrers referrers
                    ? new Link.ByProperty(referrers.path())
                    : new Link.Parent();
            Attribute hidden = new Attribute(
                    source.where(),
                    link,
                    new ValueModel.Reference(owner, source.annotations().hasNoConstraint()),
                    null,
                    traits);
            columns.addHidden(target, hidden, mapping.getKeyDescriptor().getKeyPart());
            if (!mapping.getCollectionDescriptor().getCollectionType().useLHSPrimaryKey()) {
                columns.markNotById(hidden, mapping.getKeyDescriptor().getTargetPart());
                if (!source.annotations().hasNoConstraint()) {
                    columns.addReferenced(owner, mapping.getKeyDescriptor().getTargetPart());
                }
            }
        } else {
            ToOneReader.addOnDelete(
                    source.annotations(), Attribute.last(otherSide).traits());
        }
        Plural plural = requireNonNull(attribute.plural());
        if (plural.keyProperty() != null && !(plural.key() instanceof ValueModel.Embedded)) {
            ValueModel key =
                    plural.key() != null ? plural.key() : new ValueModel.Basic(BasicCodec.unchanged(Long.class), null);
            boolean readOnly =
                    source.annotations().has(MapKeyColumn.class, column -> !column.insertable() && !column.updatable())
                            || source.annotations()
                                    .has(OrderColumn.class, column -> !column.insertable() && !column.updatable());
            Attribute hidden = new Attribute(
                    source.where(),
                    new Link.ByProperty(plural.keyProperty()),
                    key,
                    null,
                    readOnly ? EnumSet.noneOf(Trait.class) : EnumSet.of(Trait.INSERTABLE));
            columns.addHidden(target, hidden, mapping.getIndexDescriptor());
            if (source.annotations().has(MapKeyColumn.class, MapKeyColumn::unique)) {
                columns.markUnique(hidden);
            }
        }
    }
}
