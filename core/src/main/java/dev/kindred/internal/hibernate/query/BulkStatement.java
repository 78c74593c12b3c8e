package dev.kindred.internal.hibernate.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.internal.spill.RowFormat;
import dev.kindred.internal.hibernate.query.compile.CompiledChange;
import dev.kindred.internal.hibernate.query.compile.Types;
import dev.kindred.internal.hibernate.session.Failures;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.write.Additions;
import dev.kindred.internal.hibernate.write.ClearedRows;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.SoftDeletion;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.LockedSources;
import dev.kindred.internal.plan.RowRange;
import dev.kindred.internal.plan.Rows;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.spi.DomainQueryExecutionContext;
import org.hibernate.query.spi.NonSelectQueryPlan;
import org.jspecify.annotations.Nullable;

/** Runs UPDATE and DELETE. It locks its entities, and finds their new values before it changes any, so that no change affects what is changed. */
record BulkStatement(CompiledChange change, Parameters parameters) implements NonSelectQueryPlan {
    /** An entity's lock, its change and its conditions, besides its values. */
    private static final int BYTES_PER_TARGET = 1_200;

    @Override
    public int executeUpdate(DomainQueryExecutionContext context) {
        try {
            return Parameters.timed(context.getQueryOptions(), () -> changeAll(context));
        } catch (RuntimeException e) {
            // Some entities may be changed already, and must not be committed without the rest.
            if (!Failures.isLockTimeout(e)) {
                context.getSession().markForRollbackOnly();
            }
            throw NoSql.asFromDatabase(e);
        }
    }

    private int changeAll(DomainQueryExecutionContext context) {
        SharedSessionContractImplementor session = context.getSession();
        session.autoFlushIfRequired(change.layout().querySpaces(), false);
        Map<Key, Object[]> targets = new LinkedHashMap<>();
        SessionWork.of(session).write(work -> {
            // An entity that is named outright needs no search before its lock.
            Key named = change.plan().soleReference(new Object[change.layout().width()], start(work, context));
            if (named != null) {
                work.locks().lockToChange(named);
            }
            Isolation own = LockedSources.isolationFor(work.transaction().isolation(), LockRequest.EXCLUSIVE);
            Supplier<Map<Key, Object[]>> search = () -> work.locks()
                    .<Map<Key, Object[]>>lockToChange(
                            LockRequest.EXCLUSIVE,
                            eligible -> find(
                                    new LockedSources(Set.of(change.slot()), eligible, own, unused -> {}),
                                    work,
                                    context),
                            Map::keySet);
            // What its joins and subqueries read is not locked, and so is guarded whole.
            Map<Key, Object[]> found = work.at(Isolation.SERIALIZABLE, search);
            targets.putAll(
                    Additions.layOverLatest(found.keySet(), work, session)
                            ? work.at(Isolation.SERIALIZABLE, search)
                            : found);
            requireNoLostUpdate(targets.keySet(), work);
            targets.forEach((reference, row) -> apply(reference, row, work, session));
        });
        SessionWork.of(session).checkFlushed();
        return targets.size();
    }

    /** A value that the application gives, like its wish to delete, may rest on what it has read of the entity. */
    private void requireNoLostUpdate(Set<Key> references, UnitOfWork work) {
        if (change.assignments().isEmpty()) {
            references.forEach(reference -> work.locks().requireSeen(reference, Entity::properties));
        }
        for (CompiledChange.Assignment overwrite : change.overwrites()) {
            references.forEach(reference -> work.locks()
                    .requireSeen(
                            reference,
                            entity -> Attribute.read(
                                    overwrite.path(), change.type().kind(), entity, entity)));
        }
    }

    private ExecutionState start(UnitOfWork work, DomainQueryExecutionContext context) {
        return parameters.start(
                work, context.getQueryParameterBindings(), context.getQueryOptions(), context.getSession());
    }

    /** The row of each entity to change, by reference. */
    private Map<Key, Object[]> find(LockedSources locked, UnitOfWork work, DomainQueryExecutionContext context) {
        ExecutionState state = start(work, context);
        state.lock(locked);
        long bytes = 0;
        Map<Key, Object[]> targets = new LinkedHashMap<>();
        try (Rows rows = change.plan().run(new Object[change.layout().width()], state, RowRange.ALL)) {
            for (Object[] row = rows.next(); row != null; row = rows.next()) {
                Entity entity = (Entity) row[0];
                if (targets.putIfAbsent(change.type().kind().referenceTo(entity.key()), row) == null) {
                    bytes += BYTES_PER_TARGET + RowFormat.sizeOf(row);
                    if (bytes > 2 * Limits.TRANSACTION_BYTES) {
                        throw tooLarge(targets.size());
                    }
                }
            }
        }
        return targets;
    }

    private PersistenceException tooLarge(int found) {
        return new PersistenceException(
                "The statement changes at least %d entities of %s, which is more than one transaction can hold in this heap. Nothing has been changed. Run it in parts, each for a page of ids in a transaction of its own; see \"Bulk statements in parts\" in docs/queries.md."
                        .formatted(found, change.type()));
    }

    private void apply(Key reference, Object[] row, UnitOfWork work, SharedSessionContractImplementor session) {
        Entity stored = (Entity) row[0];
        if (change.assignments().isEmpty()) {
            SoftDeletion deletion = change.type().kind().softDeletion();
            if (deletion != null) {
                work.update(
                        reference,
                        ClearedRows.softDeleted(requireNonNull(work.current(reference)), deletion, work, session));
            } else if (!work.hasDeleted(reference)) {
                work.delete(reference);
            }
            return;
        }
        Entity entity = stored;
        for (int i = 0; i < change.assignments().size(); i++) {
            CompiledChange.Assignment assignment = change.assignments().get(i);
            Attribute attribute = Attribute.last(assignment.path());
            Object value = row[i + 1];

            if (attribute.link() instanceof Link.Parent) {
                work.place(reference, (Key) value);
            } else {
                Object fitted = fitted(value, attribute, assignment.javaType());
                entity = PropertyPaths.with(
                        entity, assignment.path(), ColumnRules.fit(assignment.path(), fitted, stored));
            }
        }
        ClassModel type = change.type().kind().classOf(stored);
        work.update(reference, ColumnRules.afterUpdate(type, stored, entity, this::omits));
    }

    private boolean omits(List<Attribute> path) {
        return change.assignments().stream()
                .noneMatch(assignment -> assignment.path().equals(path));
    }

    /** A value that the attribute could not load must not be stored. */
    private @Nullable Object fitted(@Nullable Object value, Attribute attribute, Class<?> javaType) {
        if (!(attribute.value() instanceof ValueModel.Basic basic) || (value == null && basic.fallback() == null)) {
            return value;
        }
        if (value == null) {
            throw new PersistenceException(
                    change.type() + "." + attribute + " is a primitive, so it cannot be set to null.");
        }
        Object stored = Types.fit(basic.codec(), javaType, value);
        try {
            basic.codec().toDomain().apply(stored);
        } catch (IllegalArgumentException e) {
            throw new PersistenceException(
                    change.type() + "." + attribute + " cannot be set to " + value + ": " + e.getMessage(), e);
        }
        return stored;
    }
}
