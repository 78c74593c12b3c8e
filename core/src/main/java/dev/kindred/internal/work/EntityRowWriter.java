package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.RowUpdate;
import dev.kindred.datastore.internal.table.RowWriter;
import dev.kindred.datastore.internal.table.TableRow;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.EntityDraft;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.TableModel;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the changes of SQL statements in a unit of work, with the rules that the entity manager's own writes follow. */
public final class EntityRowWriter implements RowWriter {
    private final UnitOfWork work;
    private final Function<EntityTable, TableModel> tables;
    private final Function<KindModel, @Nullable Object> newIds;
    private boolean wrote;

    /** @param newIds gives a new id in its stored form, or null if the kind's are not counted */
    public EntityRowWriter(
            UnitOfWork work, Function<EntityTable, TableModel> tables, Function<KindModel, @Nullable Object> newIds) {
        this.work = work;
        this.tables = tables;
        this.newIds = newIds;
    }

    /** Whether anything has been changed, so that a statement which fails cannot be taken back alone. */
    public boolean hasWritten() {
        return wrote;
    }

    @Override
    public @Nullable Object defaultOf(EntityTable table, int column) {
        TableModel model = tables.apply(table);
        if (model.role() == TableModel.TableRole.BASE
                && model.holder().columns().equals(List.of(column))) {
            return newIds.apply(model.type().kind());
        }
        return model.values().values().stream()
                .flatMap(List::stream)
                .filter(group -> group.columns().contains(column))
                .map(group -> ColumnRules.of(group.value()).onInsert())
                .filter(Objects::nonNull)
                .findFirst()
                .map(Supplier::get)
                .orElse(null);
    }

    @Override
    public boolean isImplied(EntityTable table, TableRow row) {
        TableModel model = tables.apply(table);
        return (model.role() == TableModel.TableRole.SUBCLASS || model.role() == TableModel.TableRole.SECONDARY)
                && model.valuesOf(classOf(model, row.entity())).stream()
                        .allMatch(group -> PropertyPaths.held(row.entity(), group.path()) == null
                                && !(Attribute.last(group.path()).link() instanceof Link.Parent
                                        && row.entity().key().parent() != null));
    }

    private static ClassModel classOf(TableModel model, Entity entity) {
        return model.type().kind().classOf(entity);
    }

    @Override
    public void insert(EntityTable table, @Nullable Object[] values) {
        TableModel model = tables.apply(table);
        Key reference = holderOf(model, values);
        EntityDraft draft = model.role() == TableModel.TableRole.BASE
                ? new EntityDraft(model.classIn(values), reference)
                : draftOf(model, reference);
        boolean becomes =
                model.role() == TableModel.TableRole.SUBCLASS && model.type().isA(draft.type());
        fit(model.valuesOf(becomes ? model.type() : draft.type()), values, column -> true);
        draft.apply(model, values, this::find);
        if (model.role() == TableModel.TableRole.BASE) {
            Entity entity = draft.build();
            ColumnRules.checkId(draft.type(), entity);
            wrote = true;
            work.insert(draft.type(), entity);
        }
        store(draft, UnaryOperator.identity());
    }

    private Key holderOf(TableModel model, @Nullable Object[] values) {
        if (!(model.holder().valueIn(values, this::find) instanceof Key key)) {
            throw new PersistenceException("A row of " + model.table() + " needs the id of its " + model.type() + ".");
        }
        return key;
    }

    /** The entity that a row of another table than its base table belongs to. */
    private EntityDraft draftOf(TableModel model, Key reference) {
        Entity entity = work.current(reference);
        ClassModel type = entity == null ? null : classOf(model, entity);
        if (entity == null
                || type == null
                || !(type.isA(model.type())
                        || (model.role() == TableModel.TableRole.SUBCLASS
                                && model.type().isA(type)))) {
            throw new ConstraintException(
                    ConstraintException.Rule.REFERENCE,
                    reference,
                    "A row of %s belongs to %s, which is no stored %s. Insert that first."
                            .formatted(model.table(), reference, model.type()));
        }
        return new EntityDraft(type, entity, work.ownerOf(reference));
    }

    /** Applies the column rules, and refuses what the attribute could not load. */
    private static void fit(List<ColumnGroup> groups, @Nullable Object[] values, IntPredicate written) {
        for (ColumnGroup group : groups) {
            int column = group.columns().get(0);
            if (group.value() instanceof ValueModel.Basic basic && values[column] != null && written.test(column)) {
                values[column] = basic.rules().fit(values[column], null);
                try {
                    basic.codec().toDomain().apply(values[column]);
                } catch (IllegalArgumentException e) {
                    throw new PersistenceException(
                            "The attribute %s cannot be set to %s: %s"
                                    .formatted(group.path(), values[column], e.getMessage()),
                            e);
                }
            }
        }
    }

    private Key find(EntityTable referenced, List<Object> values) {
        return ColumnGroup.Targets.readBy(work::reader).find(referenced, values);
    }

    private void store(EntityDraft draft, UnaryOperator<Entity> finish) {
        Entity entity = finish.apply(draft.build());
        wrote = true;
        work.replace(draft.reference(), draft.type(), entity);
        work.place(draft.reference(), draft.owner());
        draft.ownedTargets().forEach((target, owned) -> {
            if (work.current(target) != null && (owned || draft.reference().equals(work.ownerOf(target)))) {
                work.place(target, owned ? draft.reference() : null);
            }
        });
    }

    @Override
    public void change(EntityTable table, List<RowUpdate> updates) {
        TableModel model = tables.apply(table);
        Map<Key, EntityDraft> drafts = new LinkedHashMap<>();
        Function<Key, EntityDraft> draftOf =
                reference -> drafts.computeIfAbsent(reference, unused -> draftOf(model, reference));
        List<RowUpdate> moved = new ArrayList<>();
        List<Key> deleted = new ArrayList<>();
        BitSet assigned = new BitSet();
        // One read for many, which the drafts then find in the transaction.
        work.load(updates.stream().map(update -> referenceOf(model, update)).collect(Collectors.toSet()));
        for (RowUpdate update : updates) {
            @Nullable Object @Nullable [] after = update.after();
            assigned.or(update.changed());
            boolean moves = model.holder().isAmong(update.changed())
                    || (model.position() >= 0 && update.changed().get(model.position()))
                    || (model.mark() >= 0
                            && after != null
                            && (update.changed().get(model.mark())
                                    || update.before().removed() != null));
            if (after != null) {
                fit(model.valuesOf(classOf(model, update.before().entity())), after, update.changed()::get);
            }
            if (moves && (model.role() == TableModel.TableRole.BASE || model.role() == TableModel.TableRole.SUBCLASS)) {
                throw new PersistenceException("SQL cannot change the id of a " + model.type()
                        + ". Insert a copy under the new id, and delete the old row.");
            }
            if (after == null && model.role() == TableModel.TableRole.BASE) {
                deleted.add(referenceOf(model, update));
            } else if (after == null || moves) {
                remove(model, draftOf.apply(referenceOf(model, update)), update.before());
            } else if (!update.changed().isEmpty()) {
                update(model, draftOf.apply(referenceOf(model, update)), update, after);
            }
            if (moves) {
                moved.add(update);
            }
        }
        // All old rows have gone by now, so rows may trade places.
        for (RowUpdate update : moved) {
            @Nullable Object[] after = requireNonNull(update.after());
            EntityDraft draft = draftOf.apply(holderOf(model, after));
            if (model.role() == TableModel.TableRole.COLLECTION && model.markIn(after) == null) {
                draft.addElement(
                        model,
                        model.indexIn(after),
                        model.elementIn(after, update.before().element(), this::find));
            } else {
                draft.apply(model, after, this::find);
            }
        }
        if (model.role() == TableModel.TableRole.COLLECTION
                && table.primaryKey().stream().anyMatch(assigned::get)) {
            drafts.values().forEach(draft -> checkDistinct(table, draft));
        }
        drafts.values().forEach(draft -> store(draft, entity -> stamped(model, draft, entity, assigned)));
        for (Key reference : deleted) {
            wrote = true;
            if (!work.hasDeleted(reference)) {
                work.delete(reference);
            }
        }
    }

    /** The datastore does not know that a set has no element twice, and a map no key. */
    private void checkDistinct(EntityTable table, EntityDraft draft) {
        Set<List<@Nullable Object>> keys = new HashSet<>();
        for (TableRow row : table.rows().in(draft.build(), work.reader())) {
            List<@Nullable Object> key = table.primaryKey().stream()
                    .map(column -> row.get(table.columns().get(column)))
                    .toList();
            if (!keys.add(key)) {
                throw new ConstraintException(
                        ConstraintException.Rule.UNIQUE,
                        draft.reference(),
                        table + " would have two rows with the primary key " + key + ".");
            }
        }
    }

    private static Key referenceOf(TableModel model, RowUpdate update) {
        return model.type().kind().referenceTo(update.before().entity().key());
    }

    /** Sets this table's columns that have {@code ON UPDATE} and that the statement leaves alone. */
    private Entity stamped(TableModel model, EntityDraft draft, Entity entity, BitSet assigned) {
        return ColumnRules.afterUpdate(
                draft.type(),
                requireNonNull(work.current(draft.reference())),
                entity,
                path -> model.valuesOf(draft.type()).stream()
                        .anyMatch(group -> group.path().equals(path) && !group.isAmong(assigned)));
    }

    private static void remove(TableModel model, EntityDraft draft, TableRow row) {
        if (model.role() == TableModel.TableRole.COLLECTION) {
            (row.removed() == null ? draft.elements(model) : draft.removedRows(model)).set(row.position(), null);
            return;
        }
        model.valuesOf(draft.type()).forEach(draft::drop);
        if (model.role() == TableModel.TableRole.SUBCLASS) {
            draft.setType(requireNonNull(model.type().superclass()));
        }
    }

    private void update(TableModel model, EntityDraft draft, RowUpdate update, @Nullable Object[] after) {
        if (model.role() == TableModel.TableRole.COLLECTION) {
            draft.elements(model)
                    .set(
                            update.before().position(),
                            model.elementIn(after, update.before().element(), this::find));
            return;
        }
        if (model.discriminator() >= 0 && update.changed().get(model.discriminator())) {
            draft.setType(model.classIn(after));
        }
        for (ColumnGroup group : model.valuesOf(draft.type())) {
            if (group.isAmong(update.changed())) {
                draft.set(group, group.valueIn(after, this::find));
            }
        }
    }
}
