package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.engine.Inventory;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches a file's columns with the options and with the properties that the kind has. */
final class Columns {
    private final Datastore datastore;
    private final ImportOptions options;
    private final Key incomplete;
    private final @Nullable Character delimiter;
    private final List<CellFormat> formats;
    private final @Nullable ZoneId zone;
    private final Map<String, Inventory.Property> known = new HashMap<>();
    private final Map<String, String> references;
    private final Map<String, String> givenTypes = new LinkedHashMap<>();
    private final List<String> unindexed;
    private final Map<String, Column> byName = new LinkedHashMap<>();
    private final Map<String, String> nameOfProperty = new HashMap<>();
    private final Set<String> nested = new HashSet<>();
    private @Nullable Column keyColumn;
    private Inventory.@Nullable Property keyCopy;

    Columns(Datastore datastore, KindSchema schema, ImportOptions options, @Nullable Character delimiter) {
        this.datastore = datastore;
        this.options = options;
        this.incomplete = Key.incomplete(schema.kind()).inNamespace(Objects.requireNonNullElse(options.namespace, ""));
        this.delimiter = delimiter;
        this.formats = CellFormat.allowedBy(options);
        this.zone = zone(options.zone);
        this.unindexed = split(options.unindexed);
        Inventory.properties(datastore, schema.kind()).forEach(property -> known.put(property.name(), property));
        this.references = schema.references();
        for (String entry : split(options.types)) {
            int sign = entry.contains("=") ? entry.lastIndexOf('=') : entry.lastIndexOf(':');
            if (sign < 1) {
                throw new IllegalArgumentException(
                        "--types takes COLUMN=TYPE, as in zip=string,price=decimal, and not '" + entry + "'.");
            }
            givenTypes.put(
                    entry.substring(0, sign).strip(),
                    entry.substring(sign + 1).strip().toLowerCase(Locale.ROOT));
        }
    }

    private static List<String> split(@Nullable String list) {
        return list == null
                ? List.of()
                : Stream.of(list.split(",", -1)).map(String::strip).toList();
    }

    private static @Nullable ZoneId zone(@Nullable String name) {
        try {
            return name == null ? null : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "There is no zone '" + name + "'. Name one such as UTC or Europe/Paris.", e);
        }
    }

    Column named(String name) {
        Column column = byName.get(name);
        return column != null ? column : add(name);
    }

    private Column add(String name) {
        if (byName.size() >= Limits.PROPERTIES_PER_KIND) {
            throw new IllegalArgumentException(
                    "The file has more than " + Limits.PROPERTIES_PER_KIND + " names of columns.");
        }
        boolean isKey =
                options.key == null ? name.equals(Query.KEY) : ColumnNames.among(List.of(options.key), name) != null;
        Column.Spec spec = isKey ? keySpec(name) : propertySpec(name);
        String other = nameOfProperty.putIfAbsent(spec.property(), name);
        if (other != null) {
            throw new IllegalArgumentException("The columns '" + other + "' and '" + name + "' are both "
                    + (isKey ? "the key" : "the property " + spec.property()) + ". Rename one.");
        }
        Column column = new Column(
                name, spec, new TypeInference(formats, delimiter), delimiter != null, zone, incomplete.namespace());
        byName.put(name, column);
        if (isKey) {
            keyColumn = column;
            keyCopy = spec.type() == ScalarType.KEY ? null : known.get(ColumnNames.among(known.keySet(), name));
        }
        return column;
    }

    /** Keys are of the sort that the kind has already. */
    private Column.Spec keySpec(String name) {
        String given = givenTypes.get(ColumnNames.among(givenTypes.keySet(), name));
        ScalarType type = given != null
                ? ScalarType.labelled(given)
                : name.equals(Query.KEY)
                        ? ScalarType.KEY
                        : anyStored()
                                .map(entity -> entity.key().name() == null ? ScalarType.INTEGER : ScalarType.STRING)
                                .orElse(null);
        return new Column.Spec(Query.KEY, type, given != null, false, false, true, null);
    }

    Optional<Entity> anyStored() {
        return datastore.first(Query.kind(incomplete.kind())
                .inNamespace(incomplete.namespace())
                .keysOnly());
    }

    private Column.Spec propertySpec(String name) {
        String typed = ColumnNames.among(givenTypes.keySet(), name);
        String property =
                Objects.requireNonNullElse(ColumnNames.among(known.keySet(), name), typed != null ? typed : name);
        Inventory.Property stored = known.get(property);
        boolean indexed = ColumnNames.among(unindexed, name) == null && (stored == null || !stored.unindexed());
        if (stored != null
                && property.contains(".")
                && known.containsKey(property.substring(0, property.indexOf('.')))) {
            nested.add(property);
        }
        String target = references.get(property);
        if (typed != null) {
            String label = requireNonNull(givenTypes.get(typed));
            boolean json = label.equals("json");
            return new Column.Spec(
                    property,
                    json ? null : ScalarType.labelled(label.replace("[]", "")),
                    true,
                    label.endsWith("[]"),
                    json,
                    indexed,
                    target);
        }
        if (stored == null) {
            return new Column.Spec(property, null, false, false, false, indexed, null);
        }
        boolean embedded =
                stored.types().isEmpty() && known.keySet().stream().anyMatch(other -> other.startsWith(property + "."));
        ScalarType type = target != null
                ? ScalarType.KEY
                : stored.types().size() == 1 ? stored.types().iterator().next() : null;
        return new Column.Spec(property, type, false, stored.multiple(), embedded, indexed, target);
    }

    /** Ends the survey. */
    RowEntities chooseType(List<String> notes) {
        List<String> named = new ArrayList<>(givenTypes.keySet());
        named.addAll(unindexed);
        if (options.key != null) {
            named.add(options.key);
        }
        for (String name : named) {
            if (!byName.isEmpty() && ColumnNames.among(byName.keySet(), name) == null) {
                throw new IllegalArgumentException("The file has no column '" + name + "'. Its columns are "
                        + String.join(", ", byName.keySet()) + ".");
            }
        }
        if (Objects.equals(delimiter, ';')
                || byName.values().stream().anyMatch(column -> column.inference.showsDecimalComma())) {
            byName.values().forEach(column -> column.inference.doubtPoints());
        }
        byName.values().forEach(column -> column.chooseType(notes));
        notes.add("Columns: " + byName.values().stream().map(Columns::describe).collect(joining(", ")) + ".");
        return new RowEntities(incomplete, this::named, keyColumn, keyCopy, nested);
    }

    private static String describe(Column column) {
        ScalarType type = column.type();
        return column.name
                + (column.name.equals(column.spec.property()) ? "" : " as " + column.spec.property())
                + (type == null ? "" : " (" + type.label() + (column.spec.list() ? "[])" : ")"));
    }
}
