package dev.kindred.internal.hibernate.query;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Query;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.hibernate.query.compile.CompiledChange;
import dev.kindred.internal.hibernate.query.compile.CompiledSelect;
import dev.kindred.internal.hibernate.query.compile.SqmInternals;
import dev.kindred.internal.hibernate.query.compile.Types;
import dev.kindred.internal.hibernate.query.compile.Unsupported;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.plan.SampleQueries;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.query.SelectionQuery;
import org.hibernate.query.spi.QueryEngine;
import org.hibernate.query.spi.SqmQuery;
import org.hibernate.query.sqm.PathElementException;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.jspecify.annotations.Nullable;

/** Compiles one factory's statements, and keeps the plans of those that were parsed from text. */
public final class Statements {
    private static final System.Logger LOG = System.getLogger(Statements.class.getName());
    private static final int KEPT_PLANS = 2_048;

    /** Kept in the place of a plan, for a statement that the planner cannot run. */
    private static final Object IN_SQL = new Object();

    private final SessionFactoryImplementor factory;
    private final Types types;
    private final SqmInternals.BoundedCache<Identity, Object> plans;

    /** The hashes of Criteria queries that have compiled. A collision only leaves a refusal to the query's run. */
    private final AtomicIntegerArray checkedCriteria = new AtomicIntegerArray(1_024);

    /** Spares the usual queries a look into the plans, each of which reorders that cache. */
    private final AtomicReferenceArray<@Nullable SqmStatement<?>> checkedParsed = new AtomicReferenceArray<>(256);

    /** Hibernate caches a parsed statement, and never changes it. */
    private record Identity(SqmStatement<?> statement) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity that && statement == that.statement;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(statement);
        }
    }

    Statements(SessionFactoryImplementor factory) {
        this.factory = factory;
        this.types = new Types(factory);
        this.plans = SqmInternals.cache(factory, KEPT_PLANS);
    }

    public static Statements of(SessionFactoryImplementor factory) {
        return QueryHooks.statements(factory);
    }

    /** Compiles a query that has just been created, so that what is not supported fails now. */
    public void check(SelectionQuery<?> query) {
        if (query instanceof SqmQuery<?> parsed) {
            if (SqmInternals.isCriteria(parsed)) {
                checkCriteria(parsed.getSqmStatement());
            } else {
                checkParsed(parsed.getSqmStatement());
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void checkParsed(SqmStatement<?> statement) {
        int slot = Math.floorMod(System.identityHashCode(statement), checkedParsed.length());
        if (checkedParsed.get(slot) != statement) {
            check(statement, plans.put());
            checkedParsed.set(slot, statement);
        }
    }

    private void checkCriteria(SqmStatement<?> statement) {
        int hash = statement.cacheHashCode();
        int slot = Math.floorMod(hash, checkedCriteria.length());
        if (checkedCriteria.get(slot) != hash) {
            check(statement, (identity, plan) -> {});
            checkedCriteria.set(slot, hash);
        }
    }

    private void check(SqmStatement<?> statement, BiConsumer<Identity, Object> keep) {
        Identity identity = new Identity(statement);
        if (plans.get().apply(identity) != null) {
            return;
        }
        for (SqmStatement<?> each : SqmInternals.split(statement)) {
            Object plan = compiled(each);
            if (each == statement) {
                keep.accept(identity, plan);
            }
        }
    }

    /** Fails, naming each named query that cannot run. */
    public void checkNamed() {
        Map<String, String> faults = new TreeMap<>();
        forEachNamed(statement -> check(statement, (identity, plan) -> {}), faults::put);
        if (!faults.isEmpty()) {
            throw new BootException(faults.entrySet().stream()
                    .map(fault -> "Named query " + fault.getKey() + ": " + fault.getValue())
                    .collect(joining("\n")));
        }
    }

    /** The shapes of the datastore queries that the named queries will run. One that cannot run has none. */
    public List<Query> namedSamples() {
        List<Query> samples = new ArrayList<>();
        forEachNamed(statement -> samples.addAll(samples(statement)), (name, fault) -> {});
        return samples;
    }

    /** The same for one query. A native one has none. */
    private List<Query> samples(jakarta.persistence.Query query) {
        return query.unwrap(org.hibernate.query.Query.class) instanceof SqmQuery<?> parsed
                ? samples(parsed.getSqmStatement())
                : List.of();
    }

    private List<Query> samples(SqmStatement<?> statement) {
        List<Query> samples = new ArrayList<>();
        for (SqmStatement<?> each : SqmInternals.split(statement)) {
            Object plan = compiled(each);
            if (plan instanceof CompiledSelect select) {
                samples.addAll(SampleQueries.of(select.plan()));
            } else if (plan instanceof CompiledChange change) {
                samples.addAll(SampleQueries.of(change.plan()));
            }
        }
        return samples;
    }

    /** Declares the indexes that a factory's queries will need. */
    public static void declareIndexes(
            EntityManagerFactory of, Collection<? extends jakarta.persistence.Query> queries) {
        SessionFactoryImplementor factory = of.unwrap(SessionFactoryImplementor.class);
        Unit.of(factory)
                .declareIndexesFor(queries.stream()
                        .flatMap(query -> of(factory).samples(query).stream())
                        .toList());
    }

    private void forEachNamed(Consumer<SqmStatement<?>> action, BiConsumer<String, String> faults) {
        QueryEngine engine = factory.getQueryEngine();
        engine.getNamedObjectRepository().visitSqmQueryMementos(named -> {
            try {
                action.accept(
                        named.getSqmStatement() != null
                                ? named.getSqmStatement()
                                : engine.interpretHql(named.getHqlString(), null)
                                        .getSqmStatement());
            } catch (org.hibernate.QueryException | PathElementException e) {
                faults.accept(named.getRegistrationName(), String.valueOf(e.getMessage()));
            }
        });
    }

    private Object compiled(SqmStatement<?> statement) {
        Identity identity = new Identity(statement);
        Object known = plans.get().apply(identity);
        if (known != null) {
            return known;
        }
        try {
            return statement instanceof SqmSelectStatement<?> select
                    ? new CompiledSelect(select, factory, types)
                    : CompiledChange.of((SqmDmlStatement<?>) statement, factory, types);
        } catch (Unsupported.NeedsSql e) {
            LOG.log(System.Logger.Level.DEBUG, "A statement runs as SQL, because of {0}", e.getMessage());
            return IN_SQL;
        }
    }

    /** Null if the statement has to run as SQL. */
    @Nullable
    CompiledSelect select(SqmSelectStatement<?> statement) {
        return compiled(statement) instanceof CompiledSelect select ? select : null;
    }

    /** The same for an UPDATE or DELETE. */
    @Nullable
    CompiledChange change(SqmDmlStatement<?> statement) {
        return compiled(statement) instanceof CompiledChange change ? change : null;
    }

    Types types() {
        return types;
    }
}
