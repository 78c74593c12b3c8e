package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.internal.fragment.SubselectRows;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.List;

/** Reads a class that is mapped to a query by {@code @Subselect}. */
record SubselectReader(Mapping mapping, ColumnTable columns, ColumnTypes types) {
    void read(ClassBinding binding) {
        ClassModel type = binding.model();
        KindModel kind = type.kind();
        if (!kind.isSubselect()) {
            return;
        }
        List<ValueColumns.Leaf> leaves = new ArrayList<>(new ValueColumns(mapping, columns, type).ofEntity());
        if (kind.classes().size() > 1
                || kind.ownerKind() != null
                || !kind.ownedKinds().isEmpty()
                || leaves.stream()
                        .anyMatch(leaf -> leaf.byOtherColumns() || leaf.value() instanceof ValueModel.Embedded)
                || columns.leaves(type).stream()
                        .map(Attribute::last)
                        .anyMatch(leaf -> leaf.plural() != null && leaf.property() != null)) {
            throw new BootException(
                    type
                            + " is a @Subselect, so it can have no subclasses, owner, document, collection table or relation that is not by an id. Map those on stored entities.");
        }
        leaves.add(
                0,
                ValueColumns.ownId(
                        type, ValueColumns.selectables(binding.persister().getIdentifierMapping())));
        String sql = binding.persister().getMappedTableDetails().getTableName();
        mapping.sql()
                .subselects
                .put(
                        kind.name(),
                        new SubselectRows(
                                type, sql, leaves.stream().map(this::part).toList(), mapping.sql().queries));
    }

    private SubselectRows.SelectedValue part(ValueColumns.Leaf leaf) {
        return new SubselectRows.SelectedValue(
                leaf.path(),
                leaf.value(),
                leaf.columns().stream()
                        .map(column -> new TableColumn(
                                StoredNames.unquoted(column.selectable().getSelectionExpression()),
                                types.of(column, null),
                                true,
                                column.source()))
                        .toList());
    }
}
