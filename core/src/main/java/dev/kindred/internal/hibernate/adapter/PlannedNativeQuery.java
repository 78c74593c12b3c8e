package dev.kindred.internal.hibernate.adapter;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.results.ResultBuilder;
import org.hibernate.query.results.internal.dynamic.DynamicResultBuilderEntityStandard;
import org.hibernate.query.spi.QueryInterpretationCache;
import org.hibernate.query.spi.SelectQueryPlan;
import org.hibernate.query.sql.internal.NativeQueryImpl;
import org.hibernate.query.sql.spi.NativeQueryImplementor;
import org.jspecify.annotations.Nullable;

/**
 * A native query that finds its plan again. Hibernate plans one anew for each execution if its result class is no entity or
 * if a parameter is a list, and that takes longer than a read by key.
 */
@SuppressWarnings("unchecked") // inherited from Hibernate's own overrides
final class PlannedNativeQuery<R> extends NativeQueryImpl<R> {
    private static final int LONGEST_LIST = 100;

    /** With its parameters' names and numbers, which Hibernate's own text of the query has lost. */
    private final String written;

    private boolean hasOwnMapping;

    /** @param lists the length of each, by the parameter's name or position */
    private record PlanKey(String sql, @Nullable Class<?> resultClass, Set<String> tables, Map<Object, Integer> lists)
            implements QueryInterpretationCache.Key {
        @Override
        public String getQueryString() {
            return sql;
        }
    }

    PlannedNativeQuery(String sql, @Nullable Class<R> resultClass, SharedSessionContractImplementor session) {
        super(sql, resultClass, session);
        this.written = sql;
        setComment("dynamic native SQL query");
    }

    @Override
    protected SelectQueryPlan<R> resolveSelectQueryPlan() {
        Map<Object, Integer> lists = new HashMap<>();
        getParameterBindings().visitBindings((parameter, binding) -> {
            if (binding.isMultiValued()) {
                lists.put(
                        parameter.getName() != null ? parameter.getName() : parameter.getPosition(),
                        binding.getBindValues().size());
            }
        });
        return hasOwnMapping || (!lists.isEmpty() && Collections.max(lists.values()) > LONGEST_LIST)
                ? super.resolveSelectQueryPlan()
                : getInterpretationCache()
                        .resolveSelectQueryPlan(
                                new PlanKey(
                                        written,
                                        getResultType(),
                                        getSynchronizedQuerySpaces().isEmpty()
                                                ? Set.of()
                                                : Set.copyOf(getSynchronizedQuerySpaces()),
                                        lists),
                                super::resolveSelectQueryPlan);
    }

    @Override
    protected NativeQueryImplementor<R> registerBuilder(ResultBuilder builder) {
        hasOwnMapping = true;
        return super.registerBuilder(builder);
    }

    @Override
    public DynamicResultBuilderEntityStandard addRoot(String alias, String entityName) {
        hasOwnMapping = true;
        return super.addRoot(alias, entityName);
    }
}
