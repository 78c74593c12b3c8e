package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.ConstraintException.Rule;
import dev.kindred.internal.rules.StoredNames;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Join;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Table;
import org.jspecify.annotations.Nullable;

/** The names that unique keys and foreign keys would have in SQL, by which applications tell their violations apart. */
public final class ConstraintNames {
    /** @param place the kind and its properties, as in {@code Post.author,title}; a kind alone stands for its owner */
    private record Constraint(Rule rule, String place) {
        Constraint(Rule rule, String kind, List<String> properties) {
            this(rule, kind + "." + String.join(",", properties));
        }
    }

    private final Map<Constraint, String> names = new HashMap<>();

    /** Null if the mapping has no such constraint. */
    public @Nullable String of(ConstraintException violation) {
        String referrer = violation.referrer();
        return names.get(
                referrer != null
                        ? new Constraint(violation.rule(), referrer)
                        : new Constraint(violation.rule(), violation.key().kind(), violation.properties()));
    }

    /** Notes the name of the constraint that a class's tables have on these columns, if they have one. */
    void add(
            Rule rule,
            String kind,
            List<String> properties,
            PersistentClass entity,
            List<ColumnTable.TableColumn> columns) {
        Set<String> wanted = columns.stream().map(ColumnTable.TableColumn::name).collect(Collectors.toSet());
        Stream.concat(
                        entity.getTableClosure().stream(),
                        entity.getJoinClosure().stream().map(Join::getTable))
                .flatMap(table -> rule == Rule.UNIQUE ? uniqueKeys(table) : foreignKeys(table))
                .filter(key -> key.name() != null
                        && wanted.equals(key.columns().stream()
                                .map(column -> column.getName().toLowerCase(Locale.ROOT))
                                .collect(Collectors.toSet())))
                .findFirst()
                .map(NamedColumns::name)
                .ifPresent(
                        name -> names.putIfAbsent(new Constraint(rule, kind, properties), StoredNames.unquoted(name)));
    }

    private record NamedColumns(@Nullable String name, List<Column> columns) {}

    private static Stream<NamedColumns> uniqueKeys(Table table) {
        return Stream.concat(
                table.getUniqueKeys().values().stream().map(key -> new NamedColumns(key.getName(), key.getColumns())),
                table.getColumns().stream()
                        .filter(Column::isUnique)
                        .map(column -> new NamedColumns(column.getUniqueKeyName(), List.of(column))));
    }

    private static Stream<NamedColumns> foreignKeys(Table table) {
        return table.getForeignKeyCollection().stream().map(key -> new NamedColumns(key.getName(), key.getColumns()));
    }
}
