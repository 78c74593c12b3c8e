package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnMapping;
import dev.kindred.internal.model.ColumnMapping.Content;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.StoredNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;

/** Reads the column of each value that one entity class has, as the naming strategies and overrides have left it. */
final class ColumnNames {
    private final Mapping mapping;
    private final ColumnTable columns;
    private final ClassBinding binding;
    private final Set<String> ownTables = new HashSet<>();

    private ColumnNames(Mapping mapping, ColumnTable columns, ClassBinding binding) {
        this.mapping = mapping;
        this.columns = columns;
        this.binding = binding;
        for (EntityMappingType each = binding.persister(); each != null; each = each.getSuperMappingType()) {
            ownTables.add(each.getMappedTableDetails().getTableName());
        }
    }

    static void add(Mapping mapping, ColumnTable columns, ClassBinding binding) {
        ColumnNames names = new ColumnNames(mapping, columns, binding);
        columns.leaves(binding.model()).forEach(names::addLeaf);
        mapping.byAttribute.keySet().forEach(names::addEmbeddedKey);
        ColumnTable.of(binding.persister().getIdentifierMapping())
                .forEach(column -> binding.model().idColumns().add(column.name()));
    }

    private void addLeaf(List<Attribute> steps) {
        Attribute attribute = Attribute.last(steps);
        String path = columns.isHidden(steps) && attribute.property() == null
                ? StoredNames.hidden(attribute.name())
                : steps.stream().map(Attribute::storedName).collect(joining("."));
        if (attribute.plural() != null) {
            addCollection(path, attribute, steps.size());
        } else if (!columns.of(attribute).isEmpty() && !(attribute.link() instanceof Link.ById)) {
            add(path, columns.of(attribute), contentOf(attribute), 0, false);
        } else if (attribute.target() != null
                && !attribute.isKeptByTargets()
                && !(attribute.link() instanceof Link.Computed)) {
            // A reference in a join table.
            ModelPart part = binding.persister().findByPath(Attribute.dottedName(steps));
            add(path, ColumnTable.of(part), contentOf(attribute), 0, false);
        }
    }

    /** A map whose elements keep the link has its keys in them too. A basic key is among their hidden attributes. */
    private void addEmbeddedKey(Attribute collection) {
        Plural plural = requireNonNull(collection.plural());
        String property = plural.keyProperty();
        if (property != null
                && plural.key() instanceof ValueModel.Embedded key
                && binding.model().isA(requireNonNull(collection.target()))) {
            addElement(property, key, List.of(), 0, false);
        }
    }

    private static Content contentOf(Attribute attribute) {
        return attribute.property() == null
                ? Content.NONE
                : attribute.target() == null ? Content.VALUE : Content.REFERENCE;
    }

    private void addCollection(String path, Attribute attribute, int depth) {
        PluralAttributeMapping plural =
                mapping.collection(attribute).persister().getAttributeMapping();
        List<ColumnTable.TableColumn> owner =
                ColumnTable.of(plural.getKeyDescriptor().getKeyPart());
        ClassModel target = attribute.target();
        if (target != null && plural.getCollectionDescriptor().isOneToMany()) {
            String column = target.kind() + "." + joined(owner);
            binding.model().columns().add(new ColumnMapping(path, "", column, Content.NONE, depth, false));
            return;
        }
        boolean inMap = attribute.property() != null
                && requireNonNull(attribute.plural()).hasEntries();
        if (inMap) {
            addElement(
                    path + "." + Plural.ENTRY_KEY,
                    requireNonNull(requireNonNull(attribute.plural()).key()),
                    ColumnTable.of(plural.getIndexDescriptor()),
                    depth,
                    true);
        }
        String values = inMap ? path + "." + Plural.ENTRY_VALUE : path;
        if (target != null) {
            add(values, owner, contentOf(attribute), depth, inMap);
        } else {
            addElement(values, attribute.value(), ColumnTable.of(plural.getElementDescriptor()), depth, inMap);
        }
    }

    private void addElement(
            String path, ValueModel value, List<ColumnTable.TableColumn> mapped, int depth, boolean inMap) {
        if (value instanceof ValueModel.Embedded embedded) {
            embedded.attributes()
                    .forEach(part ->
                            addElement(path + "." + part.storedName(), part.value(), columns.of(part), depth, inMap));
        } else {
            add(path, mapped, value instanceof ValueModel.Reference ? Content.REFERENCE : Content.VALUE, depth, inMap);
        }
    }

    private void add(String path, List<ColumnTable.TableColumn> mapped, Content content, int depth, boolean inMap) {
        if (!mapped.isEmpty()) {
            String table = mapped.get(0).table();
            // With a table for each class, Hibernate gives a union of them as the table.
            String named = ownTables.contains(table) || table.startsWith("(") ? "" : TableNames.folded(table);
            binding.model().columns().add(new ColumnMapping(path, named, joined(mapped), content, depth, inMap));
        }
    }

    private static String joined(List<ColumnTable.TableColumn> mapped) {
        return mapped.stream().map(ColumnTable.TableColumn::name).sorted().collect(joining(", "));
    }
}
