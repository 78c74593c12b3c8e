package dev.kindred.internal.hibernate.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.sql.StatementContext;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.RowWriter;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.write.IdGenerator;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.work.EntityRowWriter;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one statement of a session reads from and writes to. */
final class SessionContext implements StatementContext {
    private final SessionWork work;
    private final UnitOfWork unit;
    private final Consumer<Entity> onRead;
    /** Each run of the statement gets the same ids, so that trials leave no gaps. */
    private final Map<KindModel, List<Object>> newIds = new HashMap<>();

    private final Map<KindModel, Integer> idsTaken = new HashMap<>();
    private @Nullable EntityRowWriter writer;

    SessionContext(SessionWork work, UnitOfWork unit, Consumer<Entity> onRead) {
        this.work = work;
        this.unit = unit;
        this.onRead = onRead;
        unit.useCache(CacheUse.BYPASS);
    }

    /** Comes before each run. */
    SessionContext restarted() {
        idsTaken.clear();
        return this;
    }

    @Override
    public EntityReader reader() {
        return unit.reader();
    }

    @Override
    public void noteRead(Entity entity) {
        unit.noteKey(entity.key());
        onRead.accept(entity);
    }

    @Override
    public RowWriter writer() {
        if (writer == null) {
            work.write(writable ->
                    writer = new EntityRowWriter(writable, work.unit().tables()::modelOf, this::newId));
        }
        return requireNonNull(writer);
    }

    @Override
    public long nextValue(String sequence) {
        return new Sequences(work.unit()).next(sequence, work.tenancy());
    }

    /** Any locks have been taken by now. */
    @Override
    public boolean claim(Key entity) {
        return true;
    }

    boolean hasWritten() {
        return writer != null && writer.hasWritten();
    }

    private @Nullable Object newId(KindModel kind) {
        if (!(work.unit().persister(kind.root()).getGenerator() instanceof IdGenerator counter)) {
            return null;
        }
        List<Object> ids = newIds.computeIfAbsent(kind, unused -> new ArrayList<>());
        int taken = idsTaken.merge(kind, 1, Integer::sum);
        if (ids.size() < taken) {
            ids.add(counter.nextStored(work.tenancy()));
        }
        return ids.get(taken - 1);
    }
}
