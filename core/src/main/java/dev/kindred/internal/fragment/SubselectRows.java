package dev.kindred.internal.fragment;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.sql.StoredQuery;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableRows;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a {@code @Subselect} as entities, for loads and relations. Queries reach it through Hibernate's SQL. */
public final class SubselectRows {
    private final ClassModel type;
    private final String sql;
    private final List<SelectedValue> parts;
    private final EngineQueries queries;
    private final Map<List<String>, EngineQueries.Prepared> byProperties = new ConcurrentHashMap<>();

    /**
     * The columns of one value.
     *
     * @param path empty for the entity's own reference
     *
     */
    public record SelectedValue(List<Attribute> path, ValueModel value, List<TableColumn> columns) {
        @Nullable
        String property() {
            return path.isEmpty() ? Query.KEY : Attribute.dottedProperty(path);
        }

        List<String> names() {
            return columns.stream().map(column -> '"' + column.name() + '"').toList();
        }

        List<ColumnType> types() {
            return columns.stream().map(TableColumn::type).toList();
        }
    }

    /** @param parts the entity's own reference first */
    public SubselectRows(ClassModel type, String sql, List<SelectedValue> parts, EngineQueries queries) {
        this.type = type;
        this.sql = sql;
        this.parts = parts;
        this.queries = queries;
        queries.add(prepared(List.of(Query.KEY)));
    }

    private EngineQueries.Prepared prepared(List<String> properties) {
        return byProperties.computeIfAbsent(
                properties, unused -> queries.new Prepared("The subselect of " + type, query(properties)));
    }

    /** Its rows, given the entities that {@link #select} has made of them. */
    public EntityTable table() {
        return new EntityTable(
                "",
                type.name(),
                TableRows.of(type.kind().name(), false),
                parts.stream().flatMap(part -> part.columns().stream()).toList(),
                List.of(),
                List.of());
    }

    private SelectedValue part(String property) {
        return parts.stream()
                .filter(part -> property.equals(part.property()))
                .findFirst()
                .orElseThrow();
    }

    private StoredQuery query(List<String> properties) {
        List<ColumnType> parameters = new ArrayList<>();
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "");
        for (String property : properties) {
            SelectedValue part = part(property);
            for (int i = 0; i < part.names().size(); i++) {
                parameters.add(part.types().get(i));
                where.add(part.names().get(i) + " IN (?" + parameters.size() + ")");
            }
        }
        return new StoredQuery(
                parts.stream()
                        .flatMap(part -> part.names().stream())
                        .collect(Collectors.joining(", ", "SELECT ", " FROM (" + sql + "\n) " + Fragment.ROW + where)),
                parameters,
                parts.stream().flatMap(part -> part.types().stream()).toList());
    }

    /** @param filter equalities and INs, all of which must hold */
    public List<Entity> select(Filter filter, UnitOfWork work) {
        Map<String, List<?>> wanted = new TreeMap<>();
        collect(filter, wanted);
        List<List<?>> arguments = new ArrayList<>();
        wanted.forEach((property, values) -> {
            SelectedValue part = part(property);
            IntStream.range(0, part.names().size())
                    .forEach(i -> arguments.add(values.stream()
                            .map(value ->
                                    part.value() instanceof ValueModel.Reference reference && value instanceof Key key
                                            ? reference
                                                    .target()
                                                    .kind()
                                                    .ids()
                                                    .partsOf(key)
                                                    .get(i)
                                            : value)
                            .toList()));
        });
        return prepared(List.copyOf(wanted.keySet())).rows(arguments, work).stream()
                .flatMap(row -> Stream.ofNullable(entityIn(row)))
                .toList();
    }

    private static void collect(Filter filter, Map<String, List<?>> wanted) {
        if (filter instanceof Filter.And all) {
            all.filters().forEach(each -> collect(each, wanted));
        } else if (filter instanceof Filter.In among) {
            wanted.put(among.property(), among.values());
        } else {
            wanted.put(
                    ((Filter.Compare) filter).property(), Collections.singletonList(((Filter.Compare) filter).value()));
        }
    }

    /** Null if the row has no id. */
    private @Nullable Entity entityIn(@Nullable Object[] row) {
        Entity entity = null;
        int next = 0;
        for (SelectedValue part : parts) {
            List<Integer> columns =
                    IntStream.range(next, next + part.names().size()).boxed().toList();
            next += columns.size();
            Object value = new ColumnGroup(part.path(), part.value(), columns, null).valueIn(row, (table, values) -> {
                throw new IllegalStateException();
            });
            if (entity == null && value == null) {
                return null;
            }
            entity = entity == null
                    ? Entity.builder((Key) requireNonNull(value)).build()
                    : PropertyPaths.with(entity, part.path(), value);
        }
        return entity;
    }
}
