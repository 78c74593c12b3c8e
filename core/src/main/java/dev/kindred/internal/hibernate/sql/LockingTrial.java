package dev.kindred.internal.hibernate.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.internal.sql.CheckedStatement;
import dev.kindred.datastore.internal.sql.StatementContext;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.RowUpdate;
import dev.kindred.datastore.internal.table.RowWriter;
import dev.kindred.datastore.internal.table.TableRow;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.write.Additions;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.plan.LockedSources;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement that locks, which changes nothing and notes what it would lock. The datastore takes those locks
 * and has the statement tried again on the latest data, until a trial finds only what is locked. That one's result is the
 * statement's, and its changes are then made.
 */
final class LockingTrial<T extends @Nullable Object> implements StatementContext, RowWriter {
    private final SessionContext context;
    private final UnitOfWork unit;
    private final Unit owner;
    private final Predicate<Key> eligible;
    private final Isolation ofLocked;
    private final Set<Key> references = new HashSet<>();
    private final List<Map.Entry<EntityTable, List<RowUpdate>>> changes = new ArrayList<>();
    private boolean inserts;
    private @Nullable T result;

    private LockingTrial(
            SessionContext context, UnitOfWork unit, Unit owner, Predicate<Key> eligible, Isolation ofLocked) {
        this.context = context.restarted();
        this.unit = unit;
        this.owner = owner;
        this.eligible = eligible;
        this.ofLocked = ofLocked;
    }

    static <T extends @Nullable Object> T run(
            SessionContext context,
            UnitOfWork unit,
            SharedSessionContractImplementor session,
            CheckedStatement checked,
            Function<StatementContext, T> statement) {
        LockRequest lock = requireNonNull(checked.lock());
        Isolation ofLocked = LockedSources.isolationFor(unit.transaction().isolation(), lock);
        Function<Predicate<Key>, LockingTrial<T>> attempt = eligible -> {
            LockingTrial<T> trial =
                    new LockingTrial<>(context, unit, SessionWork.of(session).unit(), eligible, ofLocked);
            trial.result = statement.apply(trial);
            return trial;
        };
        if (!checked.writes()) {
            return requireNonNull(unit.locks().lockFound(lock, attempt, trial -> trial.references).result);
        }
        // What the joins and subqueries of a change read is not locked, and so is guarded whole.
        Supplier<LockingTrial<T>> search = () -> unit.at(
                Isolation.SERIALIZABLE, () -> unit.locks().lockToChange(lock, attempt, trial -> trial.references));
        LockingTrial<T> last = search.get();
        if (Additions.layOverLatest(last.references, unit, session)) {
            last = search.get();
        }
        for (Map.Entry<EntityTable, List<RowUpdate>> change : last.changes) {
            for (RowUpdate update : change.getValue()) {
                last.requireNoLostUpdate(change.getKey(), update, checked.overwritten());
            }
        }
        // The later rows of a MERGE or an upsert have to see what the earlier ones did.
        if (last.inserts || last.changes.size() > 1) {
            return statement.apply(context.restarted());
        }
        last.changes.forEach(change -> context.writer().change(change.getKey(), change.getValue()));
        return requireNonNull(last.result);
    }

    /** A value that the application gives, like its wish to delete, may rest on what it has read of the entity. */
    private void requireNoLostUpdate(EntityTable table, RowUpdate update, Set<String> overwritten) {
        Key reference = referenceTo(update.before().entity().key());
        if (update.after() == null && table.rows().areEntities()) {
            unit.locks().requireSeen(reference, Entity::properties);
        }
        for (String name : overwritten) {
            int position = table.positionOf(name);
            if (position >= 0) {
                unit.locks()
                        .requireSeen(
                                reference,
                                entity -> table.rows().in(entity, reader()).stream()
                                        .map(row -> row.get(table.columns().get(position)))
                                        .toList());
            }
        }
    }

    private Key referenceTo(Key entity) {
        return requireNonNull(owner.mapping().kinds().get(entity.kind())).referenceTo(entity);
    }

    @Override
    public EntityReader reader() {
        return context.reader();
    }

    @Override
    public void noteRead(Entity entity) {
        context.noteRead(entity);
    }

    @Override
    public long nextValue(String sequence) {
        return context.nextValue(sequence);
    }

    @Override
    public boolean findClaimable(BooleanSupplier read) {
        return unit.at(ofLocked, read::getAsBoolean);
    }

    @Override
    public boolean claim(Key entity) {
        boolean wanted = eligible.test(entity);
        if (wanted) {
            references.add(referenceTo(entity));
        }
        return wanted;
    }

    @Override
    public RowWriter writer() {
        context.writer();
        return this;
    }

    @Override
    public @Nullable Object defaultOf(EntityTable table, int column) {
        return context.writer().defaultOf(table, column);
    }

    @Override
    public boolean isImplied(EntityTable table, TableRow row) {
        return context.writer().isImplied(table, row);
    }

    /** The lock on an entity that does not exist yet makes a second upsert of it wait, and then update. */
    @Override
    public void insert(EntityTable table, @Nullable Object[] values) {
        inserts = true;
        ColumnGroup holder = owner.tables().modelOf(table).holder();
        if (holder.referenced() == null
                && holder.valueIn(values, (referenced, found) -> {
                            throw new IllegalStateException();
                        })
                        instanceof Key reference) {
            references.add(reference);
        }
    }

    @Override
    public void change(EntityTable table, List<RowUpdate> updates) {
        changes.add(Map.entry(table, updates));
    }
}
