package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.internal.hibernate.load.FetchPlan;
import dev.kindred.internal.hibernate.load.Loader;
import dev.kindred.internal.hibernate.query.compile.CompiledSelect;
import dev.kindred.internal.hibernate.query.compile.Fetch;
import dev.kindred.internal.hibernate.query.compile.FilteredFetch;
import dev.kindred.internal.hibernate.query.compile.Types;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.function.EvaluationException;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.LockMode;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.graph.spi.RootGraphImplementor;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.sql.results.spi.RowTransformer;
import org.jspecify.annotations.Nullable;

/** Turns a plan's rows into results, a column at a time, so that the entities of a column load together. */
final class ResultBuilder<R> {
    private final CompiledSelect compiled;
    private final SharedSessionContractImplementor session;
    private final QueryOptions options;
    private final RowTransformer<R> transformer;

    ResultBuilder(
            CompiledSelect compiled,
            SharedSessionContractImplementor session,
            QueryOptions options,
            RowTransformer<R> transformer) {
        this.compiled = compiled;
        this.session = session;
        this.options = options;
        this.transformer = transformer;
    }

    /**
     * @param joined the rows that have the elements of the results' filtered collections
     * @param once whether an entity that several rows give is one result
     */
    List<R> build(List<Object[]> rows, List<Object[]> joined, boolean once, UnitOfWork work) {
        List<CompiledSelect.Output> outputs = compiled.outputs();
        Loader loader = new Loader(session, work, options.isReadOnly());
        compiled.filteredFetches().forEach(fetch -> filter(fetch, joined, loader));
        Object[][] values = new Object[rows.size()][];
        Arrays.setAll(values, unused -> new Object[outputs.size()]);
        for (int column = 0; column < outputs.size(); column++) {
            CompiledSelect.Output output = outputs.get(column);
            if (output.model() instanceof ValueModel.Reference reference) {
                load(rows, column, fetchPlan(output, reference.target()), loader, work, values);
            } else {
                for (int i = 0; i < values.length; i++) {
                    values[i][column] = value(output, rows.get(i)[column], loader);
                }
            }
        }
        boolean single = outputs.size() == 1 && outputs.get(0).model() instanceof ValueModel.Reference;
        Set<Object> seen = once && single && values.length > 1
                ? Collections.newSetFromMap(new IdentityHashMap<>(values.length))
                : null;
        List<R> results = new ArrayList<>(values.length);
        for (Object[] row : values) {
            Object[] items = new Object[compiled.shapes().size()];
            for (int i = 0; i < items.length; i++) {
                items[i] = compiled.shapes().get(i).build(row);
            }
            R result = transformer.transformRow(items);
            if (seen == null || result != row[0] || seen.add(result)) {
                results.add(result);
            }
        }
        return results;
    }

    private @Nullable Object value(CompiledSelect.Output output, @Nullable Object stored, Loader loader) {
        try {
            // A primitive's default stands in for a missing property, but not for a missing row.
            Object value = output.model() instanceof ValueModel.Basic basic
                    ? basic.codec().toDomain().apply(stored)
                    : loader.value(output.model(), stored);
            return value instanceof Types.IdOf id ? id.binding().id(id.reference(), session) : value;
        } catch (IllegalArgumentException e) {
            throw new EvaluationException(
                    "The query cannot give a " + output.javaType().getSimpleName() + ": " + e.getMessage(), e);
        }
    }

    /** Fills a column of values with the instances for the same column of rows, which has entities or references. */
    private void load(
            List<Object[]> rows, int column, FetchPlan plan, Loader loader, UnitOfWork work, Object[][] values) {
        Set<Key> references = Collections.emptySet();
        for (Object[] row : rows) {
            if (row[column] instanceof Key reference) {
                references = Mutable.set(references);
                references.add(reference);
            }
        }
        Map<Key, Entity> referred = references.isEmpty() ? Map.of() : work.load(references);
        List<Entity> stored = new ArrayList<>(values.length);
        for (int i = 0; i < values.length; i++) {
            Object held = rows.get(i)[column];
            if ((held instanceof Key reference ? referred.get(reference) : held) instanceof Entity entity) {
                stored.add(entity);
                values[i][column] = entity;
            }
        }
        Iterator<Object> loaded = loader.entities(stored, plan).iterator();
        LockMode lock = options.getLockOptions().getLockMode();
        for (Object[] row : values) {
            if (row[column] != null) {
                row[column] = loaded.next();
                Locks.take(row[column], lock, session);
            }
        }
    }

    private FetchPlan fetchPlan(CompiledSelect.Output output, ClassModel type) {
        RootGraphImplementor<?> graph = options.getAppliedGraph() == null
                ? null
                : options.getAppliedGraph().getGraph();
        Class<?> graphed = graph == null ? Void.class : graph.getGraphedType().getJavaType();
        FetchPlan joined = fetchPlan(output.fetches());
        return graphed.isAssignableFrom(type.javaType()) || type.javaType().isAssignableFrom(graphed)
                ? joined.and(FetchPlan.of(graph))
                : joined;
    }

    private static FetchPlan fetchPlan(List<Fetch> fetches) {
        FetchPlan plan = FetchPlan.NONE;
        for (Fetch fetch : fetches) {
            plan = plan.with(fetch.attribute(), fetchPlan(fetch.nested()));
        }
        return plan;
    }

    private static void filter(FilteredFetch fetch, List<Object[]> rows, Loader loader) {
        for (Object[] row : rows) {
            if (row[fetch.owner()] instanceof Entity owner) {
                loader.include(fetch.attribute(), owner, row[fetch.element()]);
            }
        }
    }
}
