package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.hibernate.mapping.ColumnTable.TableColumn;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.StoredNames;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.UniqueConstraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;

/** Gives the unique constraints of a collection's own table their meaning for a list in the owner. */
final class CollectionConstraints {
    private CollectionConstraints() {}

    static void read(
            Attribute attribute,
            PluralAttributeMapping mapping,
            Annotations annotations,
            ColumnTable columns,
            String where) {
        Set<String> owner = names(ColumnTable.of(mapping.getKeyDescriptor().getKeyPart()));
        Set<String> element = names(ColumnTable.of(mapping.getElementDescriptor()));
        Set<String> key =
                mapping.getIndexDescriptor() == null ? Set.of() : names(ColumnTable.of(mapping.getIndexDescriptor()));
        List<Set<String>> constraints = new ArrayList<>(declared(annotations).toList());
        if (annotations.has(jakarta.persistence.OneToMany.class)
                || annotations.has(jakarta.persistence.Column.class, jakarta.persistence.Column::unique)
                || annotations.has(
                        JoinTable.class,
                        table -> Stream.of(table.inverseJoinColumns()).anyMatch(JoinColumn::unique))) {
            constraints.add(element);
        }
        for (Set<String> constraint : constraints) {
            boolean perOwner = constraint.containsAll(owner);
            if (perOwner && !key.isEmpty() && constraint.containsAll(key)) {
                continue;
            }
            if (!constraint.containsAll(element)
                    || constraint.size() != element.size() + (perOwner ? owner.size() : 0)
                    || (!perOwner && attribute.value() instanceof ValueModel.Embedded)) {
                throw new BootException(
                        "%s has a unique constraint on %s, which is not its whole element. Make the elements entities."
                                .formatted(where, new TreeSet<>(constraint)));
            }
            attribute.traits().add(Attribute.Trait.DISTINCT_ELEMENTS);
            if (!perOwner) {
                columns.markUnique(attribute);
            }
        }
    }

    private static Stream<Set<String>> declared(Annotations annotations) {
        return annotations
                .all()
                .flatMap(annotation -> annotation instanceof JoinTable table
                        ? declared(table.uniqueConstraints(), table.indexes())
                        : annotation instanceof CollectionTable own
                                ? declared(own.uniqueConstraints(), own.indexes())
                                : Stream.empty());
    }

    private static Stream<Set<String>> declared(UniqueConstraint[] constraints, jakarta.persistence.Index[] indexes) {
        return Stream.concat(
                        Stream.of(constraints).map(UniqueConstraint::columnNames),
                        Stream.of(indexes)
                                .filter(jakarta.persistence.Index::unique)
                                .map(index -> index.columnList().split(",")))
                .map(names -> Stream.of(names)
                        .map(name -> StoredNames.loosely(name.strip().replaceFirst("\\s.*", "")))
                        .collect(Collectors.toSet()));
    }

    private static Set<String> names(List<TableColumn> columns) {
        return columns.stream()
                .map(column -> StoredNames.loosely(column.name()))
                .collect(Collectors.toSet());
    }
}
