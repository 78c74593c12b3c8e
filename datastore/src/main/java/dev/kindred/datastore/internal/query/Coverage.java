package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one query reads of each entity, and which of its indexes hold all of that. */
final class Coverage {
    private final Set<String> properties;
    private final Mode mode;
    private final IdentityHashMap<IndexSource, Optional<CoveringIndex>> known = new IdentityHashMap<>(2);

    private Coverage(Set<String> properties, Mode mode) {
        this.properties = properties;
        this.mode = mode;
    }

    /** Null if the query needs its entities, whatever the indexes hold. An exact plan tests no filter, and sorts nothing. */
    static @Nullable Coverage of(Query query, Catalog catalog, IndexPlan plan, Mode mode) {
        boolean exact = plan.exact();
        Set<String> needed = query.needed();
        KindInfo kind = query.kind() == null ? null : catalog.kind(query.kind());
        boolean takesPart = needed != null || !query.projection().isEmpty() || (query.isKeysOnly() && !exact);
        if (!takesPart || kind == null || catalog.mayExpire(kind.name()) || Branch.searches(query)) {
            return null;
        }
        Set<String> properties = new HashSet<>();
        if (!exact) {
            properties.addAll(query.properties());
            plan.order().sorts().forEach(sort -> properties.add(sort.property()));
        }
        properties.removeAll(Set.of(Query.KEY, Query.ID));
        for (String name : needed == null ? Set.<String>of() : needed) {
            // An entry for a list of one value is the same as for the value.
            PropertyInfo property = kind.property(kind.renames().current(name));
            if (property == null || !property.has(PropertyInfo.SINGLE)) {
                return null;
            }
            properties.add(property.name());
        }
        return new Coverage(properties, mode);
    }

    @Nullable
    CoveringIndex by(IndexSource source) {
        return known.computeIfAbsent(source, unused -> Optional.ofNullable(CoveringIndex.of(source, properties, mode)))
                .orElse(null);
    }

    boolean isBy(List<IndexAccess> accesses) {
        return accesses.stream().allMatch(access -> by(access.source()) != null);
    }

    /** Whether some declared index has a column for each of the properties. */
    boolean isPossibleIn(KindInfo kind) {
        for (IndexInfo index : kind.indexes()) {
            if (index.columns().size() > 1
                    && index.columns().stream().map(Sort::property).toList().containsAll(properties)) {
                return true;
            }
        }
        return false;
    }
}
