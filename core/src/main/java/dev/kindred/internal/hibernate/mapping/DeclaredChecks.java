package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.rules.ColumnDefinition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.hibernate.mapping.CheckConstraint;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Join;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Table;

/** Finds the check constraints that the application has put on tables and columns. */
record DeclaredChecks(BootMapping boot) {
    /** Those of every table that an entity of the class has a row in, whichever class declares them. */
    List<CheckConstraint> of(PersistentClass entity) {
        Set<Table> tables = new LinkedHashSet<>(entity.getTableClosure());
        entity.getJoinClosure().stream()
                .filter(join -> !join.isInverse())
                .map(Join::getTable)
                .forEach(tables::add);
        return tables.stream().flatMap(table -> of(table).stream()).distinct().toList();
    }

    List<CheckConstraint> of(Table table) {
        List<CheckConstraint> checks = new ArrayList<>(table.getChecks());
        table.getColumns().forEach(column -> checks.addAll(column.getCheckConstraints()));
        checks.removeIf(check -> !boot.declaredChecks.contains(check.getConstraint()));
        table.getColumns()
                .forEach(column ->
                        inDefinition(column).forEach(condition -> checks.add(new CheckConstraint(condition))));
        return checks;
    }

    private static List<String> inDefinition(Column column) {
        String definition = Objects.requireNonNullElse(column.getSqlType(), "");
        String options = Objects.requireNonNullElse(column.getOptions(), "");
        return (definition + options).toLowerCase(Locale.ROOT).contains("check")
                ? ColumnDefinition.parse(definition, options).checks()
                : List.of();
    }
}
