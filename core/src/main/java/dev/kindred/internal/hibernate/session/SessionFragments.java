package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.fragment.Fragment;
import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.work.UnitOfWork;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Evaluates the mapping's SQL outside queries, with the filters that a session has enabled. */
public final class SessionFragments {
    private final SharedSessionContractImplementor session;
    private final UnitOfWork work;
    private @Nullable ExecutionState state;

    public SessionFragments(SharedSessionContractImplementor session, UnitOfWork work) {
        this.session = session;
        this.work = work;
    }

    /** The session's filters, as {@link ExecutionState#useFilters} takes them. Hibernate checks that their parameters are set. */
    public static Map<String, Function<String, @Nullable Object>> enabledFilters(
            SharedSessionContractImplementor session) {
        if (!session.getLoadQueryInfluencers().hasEnabledFilters()) {
            return Map.of();
        }
        Map<String, Function<String, @Nullable Object>> enabled = new HashMap<>();
        session.getLoadQueryInfluencers()
                .getEnabledFilters()
                .forEach((name, filter) -> enabled.put(name, filter::getParameterValue));
        return enabled;
    }

    private ExecutionState state() {
        if (state == null) {
            state = new ExecutionState(work, new Object[0]);
            state.useFilters(enabledFilters(session));
        }
        return state;
    }

    /** Whether a load by id finds the entity, as one of that class. */
    public boolean isVisible(ClassModel type, Entity entity) {
        RowConditions conditions = SessionWork.mapping(session).sql().of(type);
        return conditions.isEmpty() || test(conditions.byKey()).test(FragmentRow.values(entity));
    }

    /** Whether an enabled filter applies to a load by id. */
    public boolean isFiltered(ClassModel type) {
        return SessionWork.mapping(session).sql().of(type).byKey().filters().stream()
                .anyMatch(filter -> session.getLoadQueryInfluencers().getEnabledFilter(filter.name()) != null);
    }

    /** The test of the rows that {@link FragmentRow#values} makes. */
    public Predicate<Object[]> test(RowConditions conditions) {
        Expr all = BooleanExpr.and(conditions.at(FragmentRow.ALONE));
        return row -> all.holds(row, state());
    }

    /** What {@link Attribute#read} gives, or else the value of the attribute's formula. */
    public @Nullable Object read(
            Attribute attribute, KindModel kind, Entity entity, @Nullable PropertyContainer container) {
        return attribute.hasFormula()
                ? value(SessionWork.mapping(session).sql().formula(attribute), FragmentRow.values(entity))
                : attribute.read(kind, entity, container);
    }

    /** The value of a fragment for one such row. */
    public @Nullable Object value(Fragment fragment, Object[] row) {
        return fragment.at(FragmentRow.ALONE).eval(row, state());
    }
}
