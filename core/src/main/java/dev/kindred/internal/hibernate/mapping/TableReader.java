package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.TableModel;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Table;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.metamodel.mapping.DiscriminatorValue;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.hibernate.persister.entity.mutation.EntityTableMapping;
import org.jspecify.annotations.Nullable;

/**
 * Works out the tables that Hibernate would have made for a unit, and where in the entities their values lie. Names,
 * order and constraints come from the boot model, and the meaning of each column from the attribute that maps it. A table
 * that several kinds or collections map shows the first of them.
 */
final class TableReader {
    private final Mapping mapping;
    private final ColumnTable columns;
    private final MetadataImplementor metadata;
    private final SessionFactoryImplementor factory;
    /** By the name that Hibernate has for it in SQL. */
    private final Map<String, Table> definitions = new HashMap<>();

    private final Map<String, TableDraft> drafts = new TreeMap<>();

    TableReader(Mapping mapping, ColumnTable columns, MetadataImplementor metadata, SessionFactoryImplementor factory) {
        this.mapping = mapping;
        this.columns = columns;
        this.metadata = metadata;
        this.factory = factory;
        metadata.collectTableMappings().stream()
                .filter(Table::isPhysicalTable)
                .forEach(table ->
                        definitions.put(table.getQualifiedName(factory.getSqlStringGenerationContext()), table));
    }

    List<MappedTable> read() {
        List<ClassBinding> classes = mapping.kinds.values().stream()
                .sorted(Comparator.comparing(KindModel::name))
                .flatMap(kind -> kind.classes().stream())
                .map(mapping::of)
                .toList();
        List<Mapping.CollectionBinding> collections = mapping.byRole.values().stream()
                .sorted(Comparator.comparing(each -> each.persister().getRole()))
                .toList();
        classes.forEach(this::addOwnTables);
        collections.stream()
                .filter(each ->
                        !each.persister().isOneToMany() && !each.persister().isInverse())
                .forEach(this::addCollectionTable);
        classes.forEach(this::addValues);
        collections.forEach(this::addEmbeddedKey);
        ColumnTypes types = new ColumnTypes(metadata, factory);
        return drafts.values().stream().map(draft -> draft.build(types)).toList();
    }

    /** Null if there is no such table, or if it belongs to another kind. */
    private @Nullable TableDraft draft(String name, ClassModel type, TableModel.TableRole role) {
        Table definition = definitions.get(name);
        if (definition == null) {
            return null;
        }
        TableDraft draft =
                drafts.computeIfAbsent(name, unused -> new TableDraft(definition, ordered(definition), type, role));
        return draft.type.kind().equals(type.kind()) ? draft : null;
    }

    private List<Column> ordered(Table table) {
        List<Column> ordered = metadata.getMetadataBuildingOptions()
                .getColumnOrderingStrategy()
                .orderTableColumns(table, metadata);
        return List.copyOf(ordered == null ? table.getColumns() : ordered);
    }

    private void addOwnTables(ClassBinding binding) {
        EntityPersister persister = binding.persister();
        ClassModel type = binding.model();
        String own = persister.getMappedTableDetails().getTableName();
        for (EntityTableMapping table : persister.getTableMappings()) {
            TableModel.TableRole role = table.isIdentifierTable()
                    ? TableModel.TableRole.BASE
                    : table.getTableName().equals(own) ? TableModel.TableRole.SUBCLASS : TableModel.TableRole.SECONDARY;
            TableDraft draft = table.isInverse() ? null : draft(table.getTableName(), type, role);
            if (draft != null) {
                List<SelectableMapping> key = new ArrayList<>();
                table.getKeyMapping().forEachSelectable((index, column) -> key.add(column));
                draft.addHolder(type, ValueColumns.ownId(type, key));
                if (table.isOptional() && role == TableModel.TableRole.SECONDARY && draft.type.equals(type)) {
                    draft.setOptional();
                }
                if (role == TableModel.TableRole.BASE) {
                    addDiscriminator(draft, binding);
                }
            }
        }
    }

    private static void addDiscriminator(TableDraft draft, ClassBinding binding) {
        EntityDiscriminatorMapping discriminator = binding.persister().getDiscriminatorMapping();
        if (discriminator != null && discriminator.hasPhysicalColumn()) {
            boolean numeric = discriminator.getJdbcMapping().getJdbcType().isNumber();
            boolean takesTheRest =
                    binding.persister().getDiscriminatorValue() == DiscriminatorValue.Special.NOT_NULL && !numeric;
            draft.addDiscriminator(
                    binding.model(),
                    new ColumnValue(
                            discriminator,
                            new ColumnSource.Constant(
                                    takesTheRest
                                            ? TableModel.NOT_NULL
                                            : ValueColumns.discriminatorOf(binding.persister())),
                            BasicCodec.unchanged(numeric ? Long.class : String.class)));
        }
    }

    private void addValues(ClassBinding binding) {
        ClassModel type = binding.model();
        Set<List<Attribute>> derived =
                type.mirrors().stream().map(ClassModel.Mirror::path).collect(Collectors.toSet());
        // A row gives a lookup its value as it does any other, but the column is read from what writes it.
        List<ValueColumns.Leaf> leaves = new ValueColumns(mapping, columns, type)
                .ofEntity().stream()
                        .sorted(Comparator.comparing(leaf -> columns.isLookedUp(leaf.path())))
                        .toList();
        for (boolean written : List.of(true, false)) {
            for (ValueColumns.Leaf leaf : leaves) {
                if (written != derived.contains(leaf.path())) {
                    addValue(binding, leaf, written);
                }
            }
        }
    }

    private void addValue(ClassBinding binding, ValueColumns.Leaf leaf, boolean written) {
        String table = leaf.columns().get(0).selectable().getContainingTableExpression();
        TableDraft draft = drafts.get(table);
        // With a table for each class, an inherited attribute names its superclass's table, or a union of them all.
        if (binding.persister() instanceof UnionSubclassEntityPersister
                && (draft == null || !draft.has(binding.model()))) {
            draft = drafts.get(binding.persister().getMappedTableDetails().getTableName());
        }
        if (draft != null && draft.has(binding.model())) {
            draft.addValue(binding.model(), leaf, written);
        }
    }

    private void addCollectionTable(Mapping.CollectionBinding binding) {
        Attribute attribute = binding.attribute();
        PluralAttributeMapping plural = binding.persister().getAttributeMapping();
        ForeignKeyDescriptor key = plural.getKeyDescriptor();
        if (drafts.containsKey(key.getKeyTable())) {
            return;
        }
        if (attribute.isKeptByTargets()) {
            addJoinTableOfElements(requireNonNull(attribute.target()), plural);
            Optional.ofNullable(drafts.get(key.getKeyTable())).ifPresent(links -> links.addMark(binding));
            return;
        }
        ClassModel owner = binding.owner().model();
        TableDraft draft = draft(key.getKeyTable(), owner, TableModel.TableRole.COLLECTION);
        if (draft == null) {
            return;
        }
        ValueColumns values = new ValueColumns(mapping, columns, owner);
        draft.setCollection(binding.path());
        draft.addHolder(
                owner,
                values.holder(
                        key.getKeyPart(),
                        binding.persister().getCollectionType().useLHSPrimaryKey() ? null : key.getTargetPart()));
        if (binding.plural().shape() == Plural.Shape.LIST) {
            draft.addPosition(new ColumnValue(
                    ValueColumns.selectables(plural.getIndexDescriptor()).get(0),
                    new ColumnSource.ElementPosition(binding.firstPosition()),
                    BasicCodec.unchanged(Long.class)));
        }
        List<ValueColumns.Leaf> leaves = new ArrayList<>();
        boolean entries = binding.plural().hasEntries();
        if (entries) {
            ValueModel keys = requireNonNull(binding.plural().key());
            addElement(
                    values,
                    List.of(property(Plural.ENTRY_KEY, keys, attribute)),
                    keys,
                    plural.getIndexDescriptor(),
                    true,
                    leaves);
        }
        addElement(
                values,
                entries ? List.of(property(Plural.ENTRY_VALUE, attribute.value(), attribute)) : List.of(),
                attribute.value(),
                plural.getElementDescriptor(),
                true,
                leaves);
        leaves.forEach(leaf -> draft.addValue(owner, leaf, true));
        draft.addMark(binding);
    }

    /** An attribute for a property that no class declares. */
    private static Attribute property(String name, ValueModel value, Attribute collection) {
        return new Attribute(
                name,
                new Link.ByProperty(name),
                value,
                null,
                AttributeReader.traits(collection.is(Attribute.Trait.INDEXED)));
    }

    private static void addElement(
            ValueColumns values,
            List<Attribute> path,
            ValueModel value,
            CollectionPart part,
            boolean inElement,
            List<ValueColumns.Leaf> leaves) {
        if (part instanceof EntityAssociationMapping association) {
            ForeignKeyDescriptor key = association.getForeignKeyDescriptor();
            values.add(
                    path,
                    value,
                    key.getKeyPart(),
                    association.isReferenceToPrimaryKey() ? null : key.getTargetPart(),
                    inElement,
                    leaves);
        } else {
            values.add(path, value, part, null, inElement, leaves);
        }
    }

    /** The elements that a collection owns know their owner and position, so each holds its own row of the join table. */
    private void addJoinTableOfElements(ClassModel target, PluralAttributeMapping plural) {
        ForeignKeyDescriptor key = plural.getKeyDescriptor();
        TableDraft draft = draft(key.getKeyTable(), target, TableModel.TableRole.SECONDARY);
        if (draft != null && plural.getElementDescriptor() instanceof EntityAssociationMapping element) {
            ForeignKeyDescriptor toElement = element.getForeignKeyDescriptor();
            ValueColumns.Leaf id = new ValueColumns(mapping, columns, target)
                    .holder(
                            toElement.getKeyPart(),
                            element.isReferenceToPrimaryKey() ? null : toElement.getTargetPart());
            target.withSubclasses().forEach(each -> draft.addHolder(each, id));
            draft.setPresentWith(key.getKeyPart());
        }
    }

    /** A map whose elements keep the link has its keys in them too. Other keys than embeddables are hidden attributes. */
    private void addEmbeddedKey(Mapping.CollectionBinding binding) {
        String property = binding.plural().keyProperty();
        ClassModel target = binding.attribute().target();
        if (property != null && target != null && binding.plural().key() instanceof ValueModel.Embedded key) {
            List<ValueColumns.Leaf> leaves = new ArrayList<>();
            addElement(
                    new ValueColumns(mapping, columns, target),
                    List.of(property(property, key, binding.attribute())),
                    key,
                    binding.persister().getAttributeMapping().getIndexDescriptor(),
                    false,
                    leaves);
            target.withSubclasses().forEach(each -> leaves.forEach(leaf -> addValue(mapping.of(each), leaf, true)));
        }
    }
}
