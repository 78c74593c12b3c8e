package dev.kindred.internal.hibernate.query;

import dev.kindred.internal.hibernate.query.compile.CompiledSelect;
import dev.kindred.internal.hibernate.query.compile.SqmInternals;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.sqm.tree.domain.SqmTreatedRoot;
import org.hibernate.query.sqm.tree.from.SqmAttributeJoin;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.hibernate.query.sqm.tree.from.SqmRoot;
import org.hibernate.query.sqm.tree.select.SqmQuerySpec;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;

/** A compiled SELECT, with the parameters that its query declares. */
record PlannedSelect(SqmSelectStatement<?> statement, CompiledSelect compiled, Parameters parameters) {
    /**
     * Whether Hibernate cuts the result list to the offset and limit itself. It does for the collection fetches that
     * it could not page in SQL, and does not say so.
     */
    boolean isPagedByHibernate(QueryOptions options) {
        if (Boolean.TRUE.equals(options.isLimitInMemoryEnabled())) {
            return true;
        }
        boolean byGraph = SqmInternals.graphFetchesCollection(options);
        if (!byGraph && !statement.containsCollectionFetches()) {
            return false;
        }
        return !(statement.getQueryPart() instanceof SqmQuerySpec<?> query)
                || SqmInternals.ordersByFetchedElementsFirst(query)
                || !query.getRootList().stream()
                        .allMatch(root -> root.getClass() == SqmRoot.class || root.getClass() == SqmTreatedRoot.class)
                || !(byGraph || query.getRootList().stream().anyMatch(PlannedSelect::fetchesCollection));
    }

    private static boolean fetchesCollection(SqmFrom<?, ?> from) {
        return from.getSqmJoins().stream()
                        .anyMatch(join -> join instanceof SqmAttributeJoin<?, ?> fetch
                                && fetch.isFetched()
                                && (fetch.getAttribute().isCollection() || fetchesCollection(join)))
                || from.getSqmTreats().stream().anyMatch(PlannedSelect::fetchesCollection);
    }
}
