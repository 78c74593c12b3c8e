package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.load.Loader;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.GeneratedColumn;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.EventType;
import org.jspecify.annotations.Nullable;

/** Gives the {@linkplain GeneratedColumn generated columns} of one insert or update their values, and hands those to the instance. */
record GeneratedWrites(ClassBinding binding, EventType event, List<GeneratedColumn> columns) {

    /** A generator may leave only some instances to the database, which it tells before any value is generated. */
    static GeneratedWrites of(
            ClassBinding binding, EventType event, Object entity, SharedSessionContractImplementor session) {
        return new GeneratedWrites(
                binding,
                event,
                binding.generated().isEmpty()
                        ? List.of()
                        : binding.generated().stream()
                                .filter(column ->
                                        column.generator().getEventTypes().contains(event)
                                                && column.generator().generatedOnExecution(entity, session))
                                .toList());
    }

    void setIn(EntityChange change) {
        Map<List<Object>, Object> shared = new HashMap<>(0);
        for (GeneratedColumn column : columns) {
            GeneratedColumn.ValueSource source = column.values().get(event);
            if (source != null) {
                ValueModel.Basic basic =
                        (ValueModel.Basic) Attribute.last(column.path()).value();
                Object value = source.sql() == null
                        ? source.value().get()
                        : shared.computeIfAbsent(
                                List.of(source.sql(), basic.codec().storedType()),
                                unused -> source.value().get());
                change.override(column.path(), basic.rules().fit(value, null));
            }
        }
    }

    /** Sets the attributes in the instance, and in the state that Hibernate keeps as its snapshot. */
    void readBack(
            UnitOfWork work,
            Key reference,
            Object entity,
            @Nullable Object[] state,
            SharedSessionContractImplementor session) {
        if (columns.isEmpty()) {
            return;
        }
        ClassModel type = binding.model();
        if (type.derived()
                .anyMatch(path ->
                        columns.stream().anyMatch(column -> column.path().equals(path)))) {
            // What follows from other values is filled in as the change goes into the transaction.
            work.transaction();
        }
        Entity stored = requireNonNull(work.current(reference));
        for (Attribute attribute :
                columns.stream().map(column -> column.path().get(0)).distinct().toList()) {
            int position = binding.persister().getPropertyIndex(attribute.name());
            Object held = new SessionFragments(session, work).read(attribute, type.kind(), stored, stored);
            state[position] = new Loader(session, work, null).value(attribute.value(), held);
            binding.persister().setValue(entity, position, state[position]);
        }
    }
}
