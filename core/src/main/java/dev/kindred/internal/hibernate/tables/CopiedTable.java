package dev.kindred.internal.hibernate.tables;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.internal.ddl.TableDefinition;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableModel;
import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.mapping.Table;
import org.jspecify.annotations.Nullable;

/** A table of the mapping, together with the real one of its name.
 *
 * @param expected as plain Hibernate would define it
 * @param columns in the order of the model's; null where the real table lacks one, or nothing is kept in it */
record CopiedTable(TableModel model, TableDefinition real, Table expected, List<@Nullable ColumnBinding> columns) {
    EntityTable table() {
        return model.table();
    }

    KindModel kind() {
        return model.type().kind();
    }

    String name() {
        return table().toString();
    }

    String sql() {
        return real.name().sql();
    }

    boolean is(TableModel.TableRole role) {
        return model.role() == role;
    }
    /** The positions of the columns that are copied. */
    List<Integer> present() {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i) != null)
                .boxed()
                .toList();
    }

    ColumnBinding column(int position) {
        ColumnBinding column = columns.get(position);
        if (column == null) {
            throw new PersistenceException(
                    "The table %s lacks the column %s, which the mapping needs. Correct the mapping."
                            .formatted(name(), table().columns().get(position).name()));
        }
        return column;
    }
    /** Columns as a statement names them, in a table with an alias. */
    List<String> sql(String alias, List<Integer> positions) {
        return positions.stream()
                .map(position -> alias
                        + real.name().product().quoted(column(position).defined.name()))
                .toList();
    }
    /** The values of all classes, each once. */
    List<ColumnGroup> groups() {
        return kind().classes().stream()
                .flatMap(type -> model.valuesOf(type).stream())
                .distinct()
                .toList();
    }
    /** The attribute that a value belongs to, as messages name it. */
    String attributeOf(ColumnGroup group) {
        ClassModel type = kind().classes().stream()
                .filter(each -> model.valuesOf(each).contains(group))
                .findFirst()
                .orElse(model.type());
        return Stream.concat(model.collection().stream(), group.path().stream())
                .map(Attribute::name)
                .collect(joining(".", type + ".", ""));
    }
}
