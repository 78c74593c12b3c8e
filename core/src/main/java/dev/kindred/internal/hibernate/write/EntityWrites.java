package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.util.BitSet;
import java.util.List;
import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.Generator;
import org.hibernate.generator.values.GeneratedValues;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.mutation.DeleteCoordinator;
import org.hibernate.persister.entity.mutation.InsertCoordinator;
import org.hibernate.persister.entity.mutation.UpdateCoordinator;
import org.hibernate.sql.model.MutationOperationGroup;
import org.jspecify.annotations.Nullable;

/** Inserts, updates and deletes the entities of one class. */
public final class EntityWrites implements InsertCoordinator, UpdateCoordinator, DeleteCoordinator {
    private final EntityPersister persister;
    private final boolean upserts;

    public EntityWrites(EntityPersister persister, boolean upserts) {
        this.persister = persister;
        this.upserts = upserts;
    }

    private ClassBinding binding(SharedSessionContractImplementor session) {
        ClassBinding binding = SessionWork.mapping(session).of(persister);
        if (binding.model().kind().isSubselect()) {
            throw new PersistenceException(
                    binding.model()
                            + " is a @Subselect, which cannot be written. Change the entities that it reads, and mark it @Immutable.");
        }
        return binding;
    }

    @Override
    public @Nullable MutationOperationGroup getStaticMutationOperationGroup() {
        return null;
    }

    @Override
    public @Nullable GeneratedValues insert(Object entity, Object[] values, SharedSessionContractImplementor session) {
        throw new IllegalStateException("Every id is generated before its insert.");
    }

    @Override
    public @Nullable GeneratedValues insert(
            Object entity, Object id, Object[] values, SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        Key reference = binding.reference(id);
        if (!reference.kind().equals(binding.model().kind().name())
                || !reference.isComplete()
                || !reference.namespace().isEmpty()) {
            throw new PersistenceException(
                    "%s cannot be the id of a %s. Give it a complete key of kind %s in the default namespace."
                            .formatted(
                                    reference, binding.model(), binding.model().kind()));
        }
        GeneratedWrites generated = GeneratedWrites.of(binding, EventType.INSERT, entity, session);
        generate(EventType.INSERT, entity, values, session);
        SessionWork.of(session).write(work -> {
            EntityChange change =
                    new EntityChange(work, session, binding.model(), reference, null, entryOf(entity, session));
            for (int i = 0; i < values.length; i++) {
                Attribute attribute = binding.attributes()[i];
                if (attribute != null) {
                    change.set(attribute, values[i], false, null);
                }
            }
            generated.setIn(change);
            change.finish();
            generated.readBack(work, reference, entity, values, session);
        });
        return null;
    }

    private static @Nullable EntityEntry entryOf(@Nullable Object entity, SharedSessionContractImplementor session) {
        return entity == null || session.isStateless()
                ? null
                : session.getPersistenceContextInternal().getEntry(entity);
    }

    /** Runs generators such as {@code @UpdateTimestamp}, and says which values they set. */
    private BitSet generate(EventType event, Object entity, Object[] values, SharedSessionContractImplementor session) {
        BitSet generated = new BitSet();
        Generator[] generators = persister.getGenerators();
        for (int i = 0; i < generators.length; i++) {
            if (generators[i] instanceof BeforeExecutionGenerator generator
                    && generator.getEventTypes().contains(event)
                    && generator.generatedBeforeExecution(entity, session)) {
                values[i] = generator.generate(session, entity, values[i], event);
                persister.setValue(entity, i, values[i]);
                generated.set(i);
            }
        }
        return generated;
    }

    @Override
    public @Nullable GeneratedValues update(
            Object entity,
            Object id,
            @Nullable Object rowId,
            Object[] values,
            @Nullable Object oldVersion,
            Object @Nullable [] oldValues,
            int @Nullable [] dirty,
            boolean hasDirtyCollection,
            SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        Key reference = binding.reference(id);
        if (upserts && SessionWork.of(session).read(work -> work.current(reference)) == null) {
            return insert(entity, id, values, session);
        }
        GeneratedWrites generated = GeneratedWrites.of(binding, EventType.UPDATE, entity, session);
        BitSet changed = generate(EventType.UPDATE, entity, values, session);
        if (dirty == null) {
            changed.set(0, values.length);
        } else {
            set(changed, dirty);
            // A @PreUpdate callback may have changed a value in place, which Hibernate writes without noticing.
            int[] late = oldValues == null ? null : persister.findDirty(values, oldValues, entity, session);
            if (late != null) {
                set(changed, late);
            }
        }
        // For a change to a collection alone Hibernate sends no UPDATE, unless that raises the version.
        boolean updatesRow = (persister.isVersioned() && hasDirtyCollection) || hasSingular(changed);
        if (persister.isVersioned()) {
            changed.set(persister.getVersionPropertyIndex());
        }
        SessionWork.of(session).write(work -> {
            Entity current = Locks.requireCurrent(work, binding, id, oldVersion, entryOf(entity, session));
            if (persister.optimisticLockStyle().isAll()) {
                requireAllUnchanged(work, binding, current, entryOf(entity, session));
            }
            EntityChange change =
                    new EntityChange(work, session, binding.model(), reference, current, entryOf(entity, session));
            for (int i = 0; i < values.length; i++) {
                Attribute attribute = binding.attributes()[i];
                if (attribute == null || values[i] == LazyPropertyInitializer.UNFETCHED_PROPERTY) {
                    continue;
                }
                if (changed.get(i)) {
                    change.set(attribute, values[i], oldValues != null, oldValues == null ? null : oldValues[i]);
                } else {
                    change.setIfChangedInPlace(attribute, values[i]);
                }
            }
            if (updatesRow) {
                generated.setIn(change);
            }
            change.finish();
            generated.readBack(work, reference, entity, values, session);
        });
        return null;
    }

    private static void set(BitSet bits, int[] positions) {
        for (int position : positions) {
            bits.set(position);
        }
    }

    private boolean hasSingular(BitSet attributes) {
        for (int i = attributes.nextSetBit(0); i >= 0; i = attributes.nextSetBit(i + 1)) {
            if (!persister.getAttributeMapping(i).isPluralAttributeMapping()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void forceVersionIncrement(
            Object id, Object currentVersion, Object nextVersion, SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        Object instance = session.getPersistenceContextInternal().getEntity(session.generateEntityKey(id, persister));
        SessionWork.of(session).write(work -> {
            Entity current = Locks.requireCurrent(work, binding, id, currentVersion, entryOf(instance, session));
            EntityChange change = new EntityChange(
                    work, session, binding.model(), binding.reference(id), current, entryOf(instance, session));
            change.set(requireNonNull(binding.model().version()), nextVersion, false, null);
            change.finish();
        });
    }

    @Override
    public void delete(
            @Nullable Object entity, Object id, @Nullable Object version, SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        SessionWork.of(session).write(work -> {
            Key reference = binding.reference(id);
            // A cascade of the datastore's may have taken it already.
            Entity found = work.current(reference);
            if (found != null || !work.hasDeleted(reference)) {
                Entity current = Locks.requireCurrent(found, work, binding, id, version, entryOf(entity, session));
                if (persister.optimisticLockStyle().isAllOrDirty()) {
                    requireAllUnchanged(work, binding, current, entryOf(entity, session));
                }
                Deletes.remove(work, binding.model(), current, session);
            }
        });
    }

    /** What {@code @OptimisticLocking} asks beyond the check of the values that are replaced, which every update has. */
    private void requireAllUnchanged(
            UnitOfWork work, ClassBinding binding, Entity current, @Nullable EntityEntry entry) {
        boolean[] guarded = persister.getPropertyVersionability();
        for (int i = 0; i < guarded.length; i++) {
            Attribute attribute = binding.attributes()[i];
            if (guarded[i] && attribute != null && attribute.plural() == null && !attribute.isKeptByTargets()) {
                BeforeImage.requireUnchanged(entry, work, binding.model().kind(), List.of(attribute), current);
            }
        }
    }
}
