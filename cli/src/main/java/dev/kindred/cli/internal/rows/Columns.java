package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.cli.internal.gql.Schemas;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.engine.Inventory;
import dev.kindred.datastore.internal.table.ColumnSource;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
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
    private final Column.FileTraits file;
    private final Schemas schemas;
    private final KindSchema schema;
    private final List<MappedColumn> mapped;
    private final Map<String, KindKeys> keysByKind = new HashMap<>();
    private final Map<String, Inventory.Property> known = new HashMap<>();
    private final Map<String, String> references;
    private final Map<String, String> givenTypes = new LinkedHashMap<>();
    private final List<String> unindexed;
    private final Map<String, Column> byName = new LinkedHashMap<>();
    private final Map<String, String> nameOfProperty = new HashMap<>();
    private final Set<String> nested = new HashSet<>();
    private @Nullable Column keyColumn;
    private Inventory.@Nullable Property keyCopy;

    Columns(Datastore datastore, Schemas schemas, KindSchema schema, ImportOptions options, RowSource source) {
        this.schemas = schemas;
        this.schema = schema;
        this.mapped = MappedColumn.of(schema);
        this.datastore = datastore;
        this.options = options;
        this.incomplete = Key.incomplete(schema.kind()).inNamespace(Objects.requireNonNullElse(options.namespace, ""));
        this.delimiter = source.delimiter();
        this.formats = CellFormat.allowedBy(options);
        this.file = new Column.FileTraits(
                delimiter != null,
                source.marksNulls(),
                TimeFormats.allowsSerials(options.dateFormat),
                zone(options.zone),
                incomplete.namespace());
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
        MappedColumn inTable = mappedAs(name);
        if (inTable != null && Query.KEY.equals(inTable.property())) {
            boolean isComposite = requireNonNull(inTable.id()).format().parts().size() > 1;
            inTable = keyColumn == null && (isKey || isComposite || options.key == null) ? inTable : null;
            isKey &= inTable == null;
        }
        Column.Spec spec = isKey ? keySpec(name) : inTable != null ? mappedSpec(name, inTable) : propertySpec(name);
        int part = spec.id() == null ? 0 : requireNonNull(spec.id()).part();
        String other = nameOfProperty.putIfAbsent(part + " " + spec.property(), name);
        if (other != null) {
            throw new IllegalArgumentException("The columns '" + other + "' and '" + name + "' are both "
                    + (spec.property().equals(Query.KEY) ? "the key" : "the property " + spec.property())
                    + ". Rename one.");
        }
        Column column = new Column(name, spec, new TypeInference(formats, delimiter), file);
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
                        : keysOf(schema.kind()).type();
        return new Column.Spec(Query.KEY, type, given != null, false, false, true, null, false, null);
    }

    private KindKeys keysOf(String kind) {
        return keysByKind.computeIfAbsent(
                kind, unused -> new KindKeys(datastore, schemas.of(kind), incomplete.namespace()));
    }

    /** The table's column of that name, or else the one for the property of that name. A reference's own name takes keys too. */
    private @Nullable MappedColumn mappedAs(String name) {
        Map<String, MappedColumn> byEither = new HashMap<>();
        mapped.stream()
                .filter(column -> column.source() instanceof ColumnSource.StoredProperty)
                .forEach(column -> byEither.putIfAbsent(requireNonNull(column.property()), column));
        if (byEither.containsKey(name) || targetOf(name) != null) {
            return byEither.get(name);
        }
        String folded = ColumnNames.fold(name);
        return mapped.stream()
                .filter(column -> ColumnNames.fold(column.column().name()).equals(folded))
                .min(Comparator.comparing(column -> !column.column().name().equals(name)))
                .orElseGet(() -> byEither.get(ColumnNames.among(byEither.keySet(), name)));
    }

    /** The kind that a property refers to, or null. */
    private @Nullable String targetOf(String property) {
        return mapped.stream()
                .filter(column ->
                        column.id() != null && !property.equals(Query.KEY) && property.equals(column.property()))
                .map(column -> requireNonNull(column.id()).format().kind())
                .findFirst()
                .orElse(references.get(property));
    }

    private Column.Spec mappedSpec(String name, MappedColumn column) {
        String property = column.property();
        if (property == null) {
            throw new IllegalArgumentException("Only the application's mapping can place the values of column '" + name
                    + "'. Take the column out, or copy the table with Kindred.importTables.");
        }
        ScalarType type = column.id() == null && references.containsKey(property) ? ScalarType.KEY : column.type();
        Column.Spec spec = spec(name, property, type, column.column().type().isList(), type == null, column);
        column.places().keySet().stream().filter(path -> path.contains(".")).forEach(nested::add);
        return spec;
    }

    Optional<Entity> anyStored() {
        return keysOf(schema.kind()).anyStored();
    }

    private Column.Spec propertySpec(String name) {
        String property = propertyOf(name);
        Inventory.Property stored = known.get(property);
        boolean isReference = targetOf(property) != null;
        if (property.contains(".")
                && (stored == null ? isReference : known.containsKey(property.substring(0, property.indexOf('.'))))) {
            nested.add(property);
        }
        Set<ScalarType> types = stored == null ? Set.of() : stored.types();
        ScalarType type = isReference
                ? ScalarType.KEY
                : types.size() == 1
                        ? types.iterator().next()
                        : Stream.of(ScalarType.values())
                                .filter(each ->
                                        each.javaType().equals(schema.types().get(property)))
                                .findFirst()
                                .orElse(null);
        boolean embedded = stored != null
                && types.isEmpty()
                && known.keySet().stream().anyMatch(other -> other.startsWith(property + "."));
        return spec(name, property, type, stored != null && stored.multiple(), embedded, null);
    }

    private String propertyOf(String name) {
        Set<String> properties = new HashSet<>(known.keySet());
        properties.addAll(references.keySet());
        properties.addAll(schema.types().keySet());
        String property = ColumnNames.among(properties, name);
        if (property == null) {
            // A foreign key is named as its reference, with "id" at the end.
            property = references.keySet().stream()
                    .filter(reference -> ColumnNames.fold(name).equals(ColumnNames.fold(reference) + "id"))
                    .findFirst()
                    .orElse(ColumnNames.among(givenTypes.keySet(), name));
        }
        return property != null ? property : name;
    }

    /** What the catalog says of a column, unless the options say otherwise. */
    private Column.Spec spec(
            String name,
            String property,
            @Nullable ScalarType type,
            boolean list,
            boolean json,
            @Nullable MappedColumn column) {
        Inventory.Property stored = known.get(property);
        boolean indexed = ColumnNames.among(unindexed, name) == null && (stored == null || !stored.unindexed());
        String kind = column == null || column.id() == null ? targetOf(property) : null;
        KindKeys target = kind == null ? null : keysOf(kind);
        boolean hasDefault = schema.defaults().containsKey(property);
        String label = givenTypes.get(ColumnNames.among(givenTypes.keySet(), name));
        if (label == null) {
            return new Column.Spec(property, type, false, list, json, indexed, target, hasDefault, column);
        }
        ScalarType given = label.equals("json") ? null : ScalarType.labelled(label.replace("[]", ""));
        return new Column.Spec(
                property, given, true, label.endsWith("[]"), given == null, indexed, target, hasDefault, column);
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
        Set<String> nulls = new HashSet<>();
        byName.values().forEach(column -> nulls.addAll(column.certainNulls()));
        byName.values().forEach(column -> column.resolveNulls(nulls, notes));

        notes.add("Columns: " + byName.values().stream().map(Columns::describe).collect(joining(", ")) + ".");
        return new RowEntities(incomplete, this::named, keyColumn, keyCopy, nested, ids());
    }

    private Map<String, IdColumns> ids() {
        Map<String, List<Column>> parts = new HashMap<>();
        for (Column column : byName.values()) {
            column.places.forEach((property, place) -> {
                if (place.id() != null) {
                    parts.computeIfAbsent(property, unused -> new ArrayList<>()).add(column);
                }
            });
        }
        Map<String, IdColumns> ids = new HashMap<>();
        parts.forEach((property, columns) -> ids.put(property, IdColumns.of(property, columns, this::keysOf)));
        return ids;
    }

    private static String describe(Column column) {
        boolean refers = column.spec.id() != null && !column.spec.property().equals(Query.KEY);
        ScalarType type = refers ? ScalarType.KEY : column.type();
        return column.name
                + (column.name.equals(column.spec.property()) ? "" : " as " + column.spec.property())
                + (type == null ? "" : " (" + type.label() + (column.spec.list() ? "[])" : ")"));
    }
}
