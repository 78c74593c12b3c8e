package dev.kindred.datastore.internal.reporting;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.engine.Inventory;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.KeyFormat;
import dev.kindred.datastore.internal.table.SqlType;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableNotes;
import dev.kindred.datastore.internal.table.TableRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store's tables: those that mappings have recorded, and one for each other kind, made from what has been written to it. */
public final class CatalogTables {
    /** The engine's limits, with room for a number that tells two names apart. */
    private static final int NAME_LENGTH = 240;

    private static final int COLUMNS = 16_000;
    private static final ColumnType KEY = ColumnType.of(SqlType.KEY, ScalarType.KEY);
    private static final ColumnType TEXT = ColumnType.of(ScalarType.STRING);
    private static final List<ScalarType> WIDEST_FIRST =
            List.of(ScalarType.DOUBLE, ScalarType.DECIMAL, ScalarType.INTEGER);

    private final KindSchema kind;
    private final boolean filtersAreExact;

    private CatalogTables(KindSchema kind, boolean filtersAreExact) {
        this.kind = kind;
        this.filtersAreExact = filtersAreExact;
    }

    public static List<EntityTable> of(Datastore datastore) {
        List<KindSchema> kinds = datastore.kinds().stream()
                .sorted(Comparator.comparing(KindSchema::kind))
                .toList();
        List<EntityTable> tables = new ArrayList<>(TableNotes.read(kinds));
        Set<String> described =
                tables.stream().map(table -> table.rows().kind()).collect(Collectors.toSet());
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        tables.forEach(table -> names.add(table.name()));
        // A strict datastore's filters pass over values that are not indexed.
        boolean exact = !datastore.settings().mode().limitsQueries();
        for (KindSchema kind : kinds) {
            // A class that is mapped to a subselect has neither a table nor entities.
            boolean isView = !described.contains(kind.kind())
                    && kind.notes().containsKey(TableNotes.NAME)
                    && datastore.first(Query.kind(kind.kind()).keysOnly()).isEmpty();
            if (!described.contains(kind.kind()) && !isView && !kind.kind().matches("__.*__")) {
                tables.add(new CatalogTables(kind, exact)
                        .table(unused(kind.kind(), names), Inventory.properties(datastore, kind.kind())));
            }
        }
        return tables;
    }

    /** SQL does not tell names apart by their case, as the datastore does. */
    private static String unused(String name, Set<String> taken) {
        String stem = name.substring(0, Math.min(name.length(), NAME_LENGTH));
        String candidate = stem;
        for (int n = 2; !taken.add(candidate); n++) {
            candidate = stem + "_" + n;
        }
        return candidate;
    }

    private EntityTable table(String name, List<Inventory.Property> properties) {
        ColumnSource key = new ColumnSource.IdPart(
                new ColumnSource.OwnKey(kind.located()), KeyFormat.of(kind.kind(), List.of(Key.class), false), 0);
        List<TableColumn> columns = new ArrayList<>(List.of(
                new TableColumn(Query.KEY, KEY, false, key),
                derived(
                        "__id__",
                        ColumnType.of(ScalarType.INTEGER),
                        entity -> entity.key().name() == null ? entity.key().id() : null),
                derived("__name__", TEXT, entity -> entity.key().name()),
                new TableColumn("__parent__", KEY, true, new ColumnSource.Parent(null, false))));
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        columns.forEach(column -> names.add(column.name()));
        properties.stream()
                .limit(COLUMNS)
                .forEach(property -> columns.add(column(unused(property.name(), names), property)));
        return new EntityTable("", name, TableRows.of(kind.kind(), kind.located()), columns, List.of(0), List.of());
    }

    private TableColumn column(String name, Inventory.Property property) {
        String path = property.name();
        Set<ScalarType> held = property.types();
        ScalarType scalar = property.structured() || held.isEmpty()
                ? null
                : held.size() == 1
                        ? held.iterator().next()
                        : WIDEST_FIRST.containsAll(held)
                                ? WIDEST_FIRST.stream()
                                        .filter(held::contains)
                                        .findFirst()
                                        .orElseThrow()
                                : null;
        if (scalar == null) {
            return derived(name, TEXT, entity -> text(at(entity, path)));
        }
        ColumnType single = scalar == ScalarType.KEY
                ? KEY
                : ColumnType.of(scalar).collated(kind.collations().getOrDefault(path, Collation.BINARY));
        ColumnType type = property.multiple() ? ColumnType.arrayOf(single) : single;
        return path.contains(".")
                ? derived(name, type, entity -> at(entity, path))
                : new TableColumn(
                        name,
                        type,
                        true,
                        new ColumnSource.StoredProperty(
                                List.of(path),
                                kind.defaults().get(path),
                                kind.keepsNull(path),
                                filtersAreExact && held.size() == 1));
    }

    private static TableColumn derived(String name, ColumnType type, Function<Entity, @Nullable Object> value) {
        return new TableColumn(name, type, true, new ColumnSource.Derived(value));
    }

    /** What a dotted name leads to. Through a list, that is a list. */
    private static @Nullable Object at(@Nullable Object holder, String name) {
        if (holder instanceof List<?> list) {
            return list.stream()
                    .map(element -> at(element, name))
                    .flatMap(found -> found instanceof List<?> many ? many.stream() : Stream.ofNullable(found))
                    .toList();
        }
        if (!(holder instanceof PropertyContainer container)) {
            return null;
        }
        for (int dot = name.indexOf('.'); dot >= 0 && !container.has(name); dot = name.indexOf('.', dot + 1)) {
            Object found = at(container.get(name.substring(0, dot)), name.substring(dot + 1));
            if (found != null) {
                return found;
            }
        }
        return container.get(name, Object.class);
    }

    /** A value in a column of several types: as plain text if it has such a form, and else as in an export. */
    private static @Nullable String text(@Nullable Object value) {
        ScalarType type = ScalarType.of(value);
        return value == null ? null : type == null ? EntityJson.formatValue(value) : type.format(value);
    }
}
