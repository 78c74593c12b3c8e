package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.KindSchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The collations that a schema gives a kind's properties, where the catalog has others. An index names the collation of
 * each column, so its rows never change their meaning: a change of collation replaces the indexes instead.
 */
public final class CollationChange {
    private final KindInfo kind;

    /** By the catalog's name for each property. */
    private final Map<String, Collation> changed = new TreeMap<>();

    public CollationChange(KindInfo kind, KindSchema schema) {
        this.kind = kind;
        Map<String, Collation> wanted = new HashMap<>();
        schema.formerNames().keySet().forEach(name -> wanted.put(name, Collation.BINARY));
        wanted.putAll(schema.collations());
        wanted.forEach((name, collation) -> {
            String stored = storedName(name, schema.formerNames().getOrDefault(name, List.of()));
            if (kind.collationOf(stored) != collation) {
                changed.put(stored, collation);
            }
        });
    }

    /** The same declaration may be about to rename the property. */
    private String storedName(String name, List<String> former) {
        return Stream.concat(Stream.of(name), former.stream().map(last -> PropertyAliases.parentOf(name) + last))
                .map(kind.renames::current)
                .filter(known -> kind.property(known) != null)
                .findFirst()
                .orElse(kind.renames.current(name));
    }

    /** The unique indexes that take the place of others. They have to be whole before those go. */
    public List<Index> uniqueIndexes() {
        return replacements().values().stream().filter(Index::unique).toList();
    }

    private Map<Index, Index> replacements() {
        Map<String, String> columns = new HashMap<>();
        changed.forEach((name, collation) -> columns.put(kind.columnFor(name), collation.column(name)));
        Map<Index, Index> replacements = new LinkedHashMap<>();
        for (IndexInfo index : kind.indexes) {
            Index next = index.definition().withNames(column -> columns.getOrDefault(column, column));
            if (index.isMaintained() && !next.equals(index.definition())) {
                replacements.put(index.definition(), next);
            }
        }
        return replacements;
    }

    void apply(CatalogEditor editor, Declarations declarations) {
        Map<Index, Index> replacements = replacements();
        changed.forEach((name, collation) -> editor.edit(kind.name())
                .collations
                .compute(
                        editor.property(kind.name(), name).name(),
                        (unused, old) -> collation == Collation.BINARY ? null : collation));
        replacements.keySet().forEach(declarations::dropIndex);
        replacements.values().forEach(declarations::addIndex);
    }
}
