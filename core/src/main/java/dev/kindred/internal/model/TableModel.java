package dev.kindred.internal.model;

import dev.kindred.datastore.Limits;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.EntityTable;
import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of the tables that Hibernate would have made, with the way from its rows back to entities.
 *
 * @param type the highest class whose entities hold its rows
 * @param holder the columns that name the entity which holds a row
 * @param values the other columns, for each class that has rows here. Those of derived values are left out
 * @param discriminator the position of that column, or -1
 * @param collection the way to the list whose elements the rows are; empty unless this is a collection's table
 * @param position the position of that list's order column, or -1
 * @param mark the position of the column that says whether a collection's row is soft-deleted, or -1
 * @param removed where the list's owner keeps such rows
 */
public record TableModel(
        EntityTable table,
        TableRole role,
        ClassModel type,
        ColumnGroup holder,
        Map<ClassModel, List<ColumnGroup>> values,
        int discriminator,
        List<Attribute> collection,
        int position,
        int mark,
        @Nullable RemovedElements removed) {
    /** What a row means to the entity that holds it. */
    public enum TableRole {
        /** The entity exists. */
        BASE,
        /** It is of a subclass, in a JOINED hierarchy. */
        SUBCLASS,
        /** It has more values: a secondary table, or the join table of a link that the entity keeps. */
        SECONDARY,
        /** Its collection has an element. */
        COLLECTION
    }

    public List<ColumnGroup> valuesOf(ClassModel entityClass) {
        return values.getOrDefault(entityClass, List.of());
    }

    /**
     * The class that a row of a base table gives its entity.
     *
     * @throws PersistenceException if no class has the row's discriminator
     */
    public ClassModel classIn(@Nullable Object[] row) {
        if (discriminator < 0
                || !(table.columns().get(discriminator).source() instanceof ColumnSource.ByClass byClass)) {
            return type;
        }
        Object value = row[discriminator];
        return Stream.of(value instanceof String text ? text.stripTrailing() : value, NOT_NULL)
                .flatMap(wanted -> type.kind().classes().stream()
                        .filter(each -> new ColumnSource.Constant(wanted)
                                .equals(byClass.sources().get(each.storedName()))))
                .findFirst()
                .orElseThrow(() -> new PersistenceException("No class of " + type + " has the discriminator " + value
                        + ". Use the one of an entity class."));
    }

    /** What stands for the discriminator of the class that takes every value which no other has. */
    public static final String NOT_NULL = "not null";

    /** The element that a row of a collection's table stands for, keeping what else {@code old} had. */
    public @Nullable Object elementIn(@Nullable Object[] row, @Nullable Object old, ColumnGroup.Targets targets) {
        Object element = old;
        for (ColumnGroup group : valuesOf(type)) {
            element = PropertyPaths.within(element, group.path(), group.valueIn(row, targets));
        }
        return element;
    }

    /** Null unless the row is a collection's, and is soft-deleted. */
    public @Nullable Object markIn(@Nullable Object[] row) {
        return mark < 0
                        || new ColumnSource.Mark(row[mark])
                                .equals(table.columns().get(mark).source())
                ? null
                : row[mark];
    }

    /** Where in its list a row's element goes; -1 if the list has no order column. */
    public int indexIn(@Nullable Object[] row) {
        if (position < 0) {
            return -1;
        }
        long index = row[position] instanceof Long number
                ? number
                        - ((ColumnSource.ElementPosition)
                                        table.columns().get(position).source())
                                .first()
                : -1;
        if (index < 0 || index >= Limits.INDEX_ENTRIES) {
            throw new PersistenceException("%s.%s is %s, which is no position in a list of at most %d elements."
                    .formatted(table, table.columns().get(position).name(), row[position], Limits.INDEX_ENTRIES));
        }
        return (int) index;
    }
}
