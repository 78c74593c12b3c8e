package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.codec.ValueType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of the catalog as one program reads it. Two versions of an application may differ in a property's name, default, collation or type, and the catalog holds what the last to start declared.
 */
public final class LocalCatalog {
    private final Catalog stored;
    private final Catalog forQueries;
    private final Map<String, PropertyAliases.NameMapping> mappings = new HashMap<>();
    private final Map<String, Map<String, ValueType>> suspectTypes = new HashMap<>();

    /** @param declared what the program has declared, by kind */
    public LocalCatalog(Catalog stored, Map<String, LocalSchema> declared) {
        this.stored = stored;
        Map<String, KindInfo> kinds = new HashMap<>(stored.kinds());
        declared.forEach((name, schema) -> kinds.computeIfPresent(name, (unused, kind) -> read(kind, schema)));
        this.forQueries = kinds.equals(stored.kinds()) ? stored : stored.with(kinds);
    }

    private KindInfo read(KindInfo kind, LocalSchema schema) {
        mappings.compute(
                kind.name(),
                (unused, none) -> kind.renames.mappingOf(schema.defaults().keySet()));
        schema.types().forEach((name, type) -> {
            PropertyInfo property = kind.property(kind.renames.current(name));
            if (property != null && property.mayMisfit(type)) {
                suspectTypes
                        .computeIfAbsent(kind.name(), unused -> new HashMap<>())
                        .put(property.name(), type);
            }
        });
        KindInfo own = kind;
        for (Map.Entry<String, LocalSchema.Default> used : schema.defaults().entrySet()) {
            PropertyInfo property = kind.property(kind.renames.current(used.getKey()));
            if (property != null && !used.getValue().in(property).equals(property) && kind.mayShowDefault(property)) {
                own = own.copy();
                own.put(used.getValue().in(property));
                own.indexes.removeIf(index -> index.covers(property.name()));
            }
            Collation collation = schema.collations().getOrDefault(used.getKey(), Collation.BINARY);
            String name = kind.renames.current(used.getKey());
            if (collation != kind.collationOf(name)) {
                own = own.copy();
                own.collations.put(name, collation);
            }
        }
        return own;
    }

    public boolean isOf(Catalog catalog) {
        return catalog.version() == stored.version();
    }

    /** The catalog with this program's defaults and collations, and without the indexes that hold another's. */
    public Catalog forQueries() {
        return forQueries;
    }

    /** An entity under the names that this program uses. */
    public Entity shown(Entity entity) {
        PropertyAliases.NameMapping mapping =
                mappings.isEmpty() ? null : mappings.get(entity.key().kind());
        return mapping == null ? entity : mapping.of(entity);
    }

    /** Whether this program knows some property of a kind by a name that is not its current one. */
    public boolean renames(@Nullable String kind) {
        return mappings.get(kind) != null;
    }

    public KindSchema shown(KindInfo kind) {
        PropertyAliases.NameMapping mapping = mappings.get(kind.name());
        return kind.schema(mapping == null ? name -> name : mapping::of);
    }

    /** A query in the catalog's terms. */
    public Query resolved(Query query) {
        KindInfo kind = query.kind() == null ? null : forQueries.kind(query.kind());
        return kind == null
                        || kind.isReadAsWritten()
                        || (query.filters().isEmpty()
                                && query.sorts().isEmpty()
                                && query.projection().isEmpty())
                ? query
                : query.translated(kind::columnFor, kind::compared);
    }

    /** The declared type of each of a kind's properties that may hold a value of another. */
    public Map<String, ValueType> suspectTypes(@Nullable String kind) {
        return suspectTypes.isEmpty() ? Map.of() : suspectTypes.getOrDefault(kind, Map.of());
    }
}
