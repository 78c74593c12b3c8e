package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.index.ValueIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows that list a kind's entities in some order: a declared index, a property's own index, or the entities themselves.
 *
 * @param index null for the entities themselves, which are an index without columns
 * @param declaredId the number of a declared index; 0 for the others
 * @param prefix what the rows start with; for an index by ancestor, the rows under the query's ancestor
 * @param absent for an index that lacks the entities without a value, what those read as; else empty
 */
record IndexSource(
        KindInfo kind, @Nullable Index index, int declaredId, List<Sort> columns, byte[] prefix, List<byte[]> absent) {
    boolean byAncestor() {
        return index != null && index.ancestor();
    }

    boolean ranks() {
        return index != null && IndexMaintainer.of(index).ranks();
    }

    boolean isDeclared() {
        return declaredId != 0;
    }

    static IndexSource entities(KindInfo kind, int namespace) {
        return new IndexSource(kind, null, 0, List.of(), Layout.entities(namespace, kind.id()), List.of());
    }

    /** All that could serve a query which filters or sorts on these properties. */
    static List<IndexSource> of(
            KindInfo kind, int namespace, @Nullable Key ancestor, Set<String> properties, boolean indexedOnly) {
        List<IndexSource> found = new ArrayList<>();
        found.add(entities(kind, namespace));
        for (IndexInfo info : kind.indexes()) {
            Index index = info.definition();
            if (info.state() == IndexStatus.State.READY
                    && !IndexMaintainer.of(index).isConstraint()
                    && !info.columns().isEmpty()
                    && properties.contains(info.columns().get(0).property())
                    && (!index.ancestor() || ancestor != null)
                    && !(indexedOnly && masksNulls(kind, info))) {
                byte[] prefix = IndexMaintainer.prefixOf(info, namespace);
                if (index.ancestor() && ancestor != null) {
                    prefix = ValueIndex.ancestorPrefix(prefix, KeyPaths.encode(ancestor));
                }
                found.add(new IndexSource(
                        kind,
                        index,
                        info.id(),
                        info.columns(),
                        prefix,
                        IndexMaintainer.of(index).ranks() ? absent(null) : List.of()));
            }
        }
        for (String name : properties) {
            PropertyInfo property = kind.property(name);
            boolean usable = indexedOnly
                    ? property == null || !(property.has(PropertyInfo.RETIRED) || property.convertsNumbers())
                    : kind.hasWholeIndex(name);
            if (usable
                    && !name.equals(Query.KEY)
                    && !name.equals(Query.ID)
                    && Collation.ofColumn(name) == Collation.BINARY) {
                Index index = Index.of(kind.name(), Sort.asc(name));
                // No index has the number 0, so a property that was never written has an empty one.
                byte[] prefix = Layout.index(namespace, property == null ? 0 : property.indexId());
                found.add(new IndexSource(
                        kind, index, 0, index.columns(), prefix, indexedOnly ? List.of() : absent(property)));
            }
        }
        return found;
    }

    /** Whether entries hold a default in place of a stored null, which strict mode sees as null. */
    private static boolean masksNulls(KindInfo kind, IndexInfo index) {
        return index.columns().stream()
                .map(column -> kind.property(Collation.propertyOf(column.property())))
                .anyMatch(property -> property != null
                        && property.defaultValue() != null
                        && (property.hasHeld(ValueType.NULL) || property.name().contains(".")));
    }

    private static List<byte[]> absent(@Nullable PropertyInfo property) {
        byte[] nothing = OrderedValues.encode(null);
        if (property == null || property.defaultValue() == null) {
            return property == null || property.has(PropertyInfo.MISSING) ? List.of(nothing) : List.of();
        }
        // In a list of embedded entities, some may lack the property while the entity has it.
        return property.has(PropertyInfo.MISSING)
                        || property.hasHeld(ValueType.NULL)
                        || property.name().contains(".")
                ? List.of(nothing, OrderedValues.encode(property.compared(property.defaultValue())))
                : List.of();
    }
}
