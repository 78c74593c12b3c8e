package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.Deadline;
import dev.kindred.internal.hibernate.mapping.BasicCodecs;
import dev.kindred.internal.hibernate.query.compile.ParameterUse;
import dev.kindred.internal.hibernate.query.compile.TypedExpr;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.ValueList;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.TemporalType;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.QueryParameterBinding;
import org.hibernate.query.spi.QueryParameterBindings;
import org.hibernate.query.spi.QueryParameterImplementor;
import org.hibernate.query.sqm.tree.expression.SqmLiteral;
import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.hibernate.type.CustomType;
import org.jspecify.annotations.Nullable;

/** Begins a run of a statement, with the bound values of its parameters in their stored forms. */
final class Parameters {
    private final List<ParameterUse> uses;
    private final List<@Nullable QueryParameterImplementor<?>> declared = new ArrayList<>();

    Parameters(List<ParameterUse> uses, Function<SqmParameter<?>, QueryParameterImplementor<?>> declaration) {
        this.uses = uses;
        uses.forEach(use ->
                declared.add(use.node() instanceof SqmParameter<?> parameter ? declaration.apply(parameter) : null));
    }

    ExecutionState start(
            UnitOfWork work,
            QueryParameterBindings bindings,
            QueryOptions options,
            SharedSessionContractImplementor session) {
        Object[] values = new Object[uses.size()];
        for (int i = 0; i < values.length; i++) {
            ParameterUse use = uses.get(i);
            QueryParameterImplementor<?> parameter = declared.get(i);
            values[i] = parameter == null
                    ? stored(((SqmLiteral<?>) use.node()).getLiteralValue(), use.like(), session)
                    : stored(use, bindings.getBinding(parameter), session);
        }
        ExecutionState state = new ExecutionState(work, values);
        state.useFilters(SessionFragments.enabledFilters(session));
        if (options.getTimeout() != null && options.getTimeout() > 0) {
            state.limitTime(Duration.ofSeconds(options.getTimeout()));
        }
        return state;
    }

    private static @Nullable Object stored(
            ParameterUse use, QueryParameterBinding<?> binding, SharedSessionContractImplementor session) {
        Object bound = binding.isMultiValued() ? binding.getBindValues() : binding.getBindValue();
        TypedExpr like = use.like();
        if (bound instanceof Collection<?> many
                && (binding.isMultiValued()
                        || (use.listed() && (like == null || !like.javaType().isInstance(bound))))) {
            return new ValueList(many.stream()
                    .map(value -> stored(value, use, binding, session))
                    .toList());
        }
        return stored(bound, use, binding, session);
    }

    @SuppressWarnings("deprecation") // JPA still lets a query say what a Date stands for
    private static @Nullable Object stored(
            @Nullable Object value,
            ParameterUse use,
            QueryParameterBinding<?> binding,
            SharedSessionContractImplementor session) {
        TypedExpr like = use.like();
        Object stored = (like == null || like.model() == null)
                        && binding.getBindType() instanceof JdbcMapping type
                        && (type.getValueConverter() != null || type instanceof CustomType)
                        && type.getJavaTypeDescriptor().isInstance(value)
                ? BasicCodecs.of(type, session.getFactory()).toStored().apply(value)
                : stored(value, like, session);
        TemporalType precision = binding.getExplicitTemporalPrecision();
        if (stored != null && precision != null && precision != TemporalType.TIMESTAMP) {
            return Casts.to(precision == TemporalType.DATE ? LocalDate.class : LocalTime.class, stored);
        }
        return use.listed() && like != null ? like.inColumns(stored) : stored;
    }

    private static @Nullable Object stored(
            @Nullable Object value, @Nullable TypedExpr like, SharedSessionContractImplementor session) {
        ValueModel model = like == null ? null : like.model();
        if (model != null && (value == null || !(model instanceof ValueModel.Basic))) {
            return StoredForms.of(session).toStored(model, value);
        }
        if (value == null) {
            return null;
        }
        EntityPersister entity = model == null
                ? session.getFactory().getMappingMetamodel().findEntityDescriptor(Hibernate.getClassLazy(value))
                : null;
        if (entity != null) {
            ClassModel type = Unit.of(session.getFactory()).model(entity.getEntityName());
            return StoredForms.of(session).toStored(new ValueModel.Reference(type, true), value);
        }
        return Statements.of(session.getFactory()).types().toStored(value, like);
    }

    /** Runs a query's reads or writes within its timeout, if it has one. */
    static <T extends @Nullable Object> T timed(QueryOptions options, Supplier<T> work) {
        Integer seconds = options.getTimeout();
        return seconds == null || seconds <= 0
                ? work.get()
                : Deadline.after(Duration.ofSeconds(seconds)).call(work);
    }
}
