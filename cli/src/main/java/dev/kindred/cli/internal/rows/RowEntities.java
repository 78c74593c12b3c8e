package dev.kindred.cli.internal.rows;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.engine.Inventory;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes entities of rows, once their columns are typed.
 *
 * @param keyCopy the property that repeats the key, as a JPA id that is stored as text does, if the kind has one
 * @param nested the dotted properties that lie in embedded entities
 * @param ids the ids in a mapped table's columns, by {@linkplain MappedColumn#property property}
 */
record RowEntities(
        Key incomplete,
        Function<String, Column> columns,
        @Nullable Column keyColumn,
        Inventory.@Nullable Property keyCopy,
        Set<String> nested,
        Map<String, IdColumns> ids) {
    boolean hasKeys() {
        return keyColumn != null || ids.containsKey(Query.KEY);
    }

    Entity entity(RowSource.Row row) {
        Key key = key(row);
        Entity.Builder entity = Entity.builder(key);
        if (keyCopy != null) {
            Object id = key.name() == null ? (Object) key.id() : key.name();
            Set<ScalarType> types = keyCopy.types();
            entity.set(
                    keyCopy.name(),
                    types.size() == 1 ? types.iterator().next().parse(id.toString()) : id,
                    !keyCopy.unindexed());
        }
        Map<String, @Nullable Object> parts = nested.isEmpty() ? Map.of() : new LinkedHashMap<>();
        for (int i = 0; i < row.names().size(); i++) {
            Column column = columns.apply(row.names().get(i));
            if (column.equals(keyColumn)) {
                continue;
            }
            Object value = column.read(row.cells().get(i));
            if (column.places.isEmpty()) {
                set(column.spec.property(), value, column, entity, parts);
                continue;
            }
            for (String property : column.places.keySet()) {
                if (!property.equals(Query.KEY) && !property.equals(MappedColumn.PARENT)) {
                    IdColumns reference = ids.get(property);
                    set(property, reference == null ? value : reference.read(row), column, entity, parts);
                }
            }
        }
        if (!parts.isEmpty()) {
            nest(parts).properties().forEach(entity::set);
        }
        return entity.build();
    }

    private void set(
            String property,
            @Nullable Object value,
            Column column,
            Entity.Builder entity,
            Map<String, @Nullable Object> parts) {
        if (value == null && !column.storesNull()) {
            return;
        }
        if (nested.contains(property)) {
            parts.put(property, value);
        } else {
            entity.set(property, value, column.spec.indexed());
        }
    }

    /** Turns dotted names into embedded entities. */
    private static EmbeddedEntity nest(Map<String, @Nullable Object> parts) {
        EmbeddedEntity.Builder outer = EmbeddedEntity.builder();
        Map<String, Map<String, @Nullable Object>> inner = new LinkedHashMap<>();
        parts.forEach((name, value) -> {
            String[] halves = name.split("\\.", 2);
            if (halves.length == 1) {
                outer.set(name, value);
            } else {
                inner.computeIfAbsent(halves[0], unused -> new LinkedHashMap<>())
                        .put(halves[1], value);
            }
        });
        inner.forEach((name, values) -> outer.set(name, nest(values)));
        return outer.build();
    }

    Key key(RowSource.Row row) {
        Key key = ownKey(row);
        IdColumns owner = ids.get(MappedColumn.PARENT);
        if (owner == null || key.parent() != null) {
            return key;
        }
        Key parent = owner.read(row);
        Key whole = parent == null ? key : key.withParent(owner.keys().locate(parent));
        if (whole.isComplete()) {
            owner.keys().remember(whole);
        }
        return whole;
    }

    private Key ownKey(RowSource.Row row) {
        IdColumns own = ids.get(Query.KEY);
        if (own != null) {
            Key key = own.read(row);
            if (key == null) {
                throw new IllegalArgumentException(
                        "The row has no key in column '" + own.parts().get(0).name + "'.");
            }
            return key;
        }
        if (keyColumn == null) {
            return incomplete;
        }
        Object cell = row.cell(keyColumn.name);
        Object value = keyColumn.read(cell);
        if (cell == null || value == null || cell.toString().isBlank()) {
            throw new IllegalArgumentException("The row has no key in column '" + keyColumn.name + "'.");
        }
        if (value instanceof Key key) {
            if (!key.kind().equals(incomplete.kind())) {
                throw new IllegalArgumentException(key + " is not of kind " + incomplete.kind() + ".");
            }
            return key;
        }
        // A program that has read ids as doubles writes them as 1.0.
        Object whole = value instanceof Double number && Double.isFinite(number) ? BigDecimal.valueOf(number) : value;
        if (whole instanceof Number
                && Conversions.convert(whole, ScalarType.INTEGER, null) instanceof Long id
                && id != 0) {
            return incomplete.withId(id);
        }
        if (value instanceof Number || value instanceof List || value instanceof EmbeddedEntity) {
            throw new IllegalArgumentException("%s cannot be an id. Give --types '%s=string' to make the keys names."
                    .formatted(cell, keyColumn.name));
        }
        return Key.of(
                        incomplete.kind(),
                        value instanceof UUID
                                ? value.toString()
                                : cell.toString().strip())
                .inNamespace(incomplete.namespace());
    }
}
