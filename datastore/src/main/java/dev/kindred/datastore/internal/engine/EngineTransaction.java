package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.DeleteOption;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Revisions;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.cache.Answer;
import dev.kindred.datastore.internal.cache.Question;
import dev.kindred.datastore.internal.catalog.Lifetimes;
import dev.kindred.datastore.internal.catalog.Reading;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.query.AncestorRead;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads through one view, and buffers its writes for a {@link Commit}. Strict mode overrides the hooks. */
sealed class EngineTransaction implements Transaction permits StrictCall {
    final Engine engine;
    final boolean readOnly;
    View view;
    final ReadSet reads = new ReadSet();
    final WriteBuffer writes = new WriteBuffer();
    private final Cascades cascades = new Cascades(this);
    private final KeyReads byKey = new KeyReads(this, reads, writes);
    private final CachedReads cached;
    final QueryReads queries;
    Lifetimes lifetimes = new Lifetimes(byKey::written);

    private boolean active = true;

    EngineTransaction(Engine engine, List<Option> options) {
        this.engine = engine;
        this.cached = new CachedReads(engine, this);
        this.queries = new QueryReads(this, false);
        this.readOnly = options.contains(Option.READ_ONLY);
        this.view = engine.catalogs.view();
    }

    /** Hears of an entity before it is written, and may refuse it. */
    void admit(Entity entity) {}

    /** Hears of a query before it runs, and may refuse it. */
    void admit(Query query) {}

    /** Hears of keys before they are read or written, and may refuse them or move the view on. */
    void touch(Collection<Key> keys) {}

    /** Hears of a read that must give the same when the transaction commits. */
    void guard(AncestorRead read) {
        reads.add(read);
    }

    /** Hears that the writes are complete, and may refuse them. */
    void admitCommit() {}

    boolean seesOwnWrites() {
        return true;
    }

    @Override
    public Map<Key, Entity> getAll(Collection<Key> keys) {
        return cached.byKey(keys, Question::get, entity -> entity, rest -> byKey.read(rest, seesOwnWrites()));
    }

    @Override
    public void useCache(CacheUse use) {
        cached.use = use;
    }

    @Override
    public Map<Key, Key> locateAll(Collection<Key> ids) {
        return cached.byKey(ids, Question::locate, Entity::key, byKey::locate);
    }

    @Override
    public Optional<Entity> lock(Key key) {
        return lock(key, false);
    }

    @Override
    public Optional<Entity> lockExclusively(Key key) {
        return lock(key, true);
    }

    private Optional<Entity> lock(Key key, boolean exclusive) {
        cached.leave();
        Optional<Entity> entity = get(key);
        // A key that the transaction has written already was not read just now.
        reads.read(view, List.of(key));
        reads.locks.take(key, exclusive, view);
        return entity;
    }

    @Override
    public List<Key> putAll(Collection<Entity> entities) {
        prepareWrite();
        return write(entities, Write.Expectation.NOTHING);
    }

    @Override
    public Key insert(Entity entity) {
        prepareWrite();
        Write earlier = writes.get(entity.key());
        if (earlier != null && earlier.entity() != null) {
            throw Violations.alreadyExists(entity.key());
        }
        return write(List.of(entity), Write.Expectation.INSERTED).get(0);
    }

    /** Buffers none of the entities if a hook refuses one. */
    private List<Key> write(Collection<Entity> entities, Write.Expectation expectation) {
        for (Entity entity : entities) {
            admit(entity);
            // Ids given by hand come first, so that none in the same call is generated.
            engine.ids.noteWrite(entity.key());
        }
        List<Key> keys = new ArrayList<>(entities.size());
        for (Entity entity : entities) {
            keys.add(entity.key().isComplete() ? entity.key() : generate(entity.key()));
        }
        touch(keys);
        if (!reads.verbatim) {
            deleteExpired(Obstacles.to(entities, view, lifetimes, writes));
        }
        Iterator<Key> inOrder = keys.iterator();
        for (Entity entity : entities) {
            Key key = inOrder.next();
            if (entity.key().isComplete()) {
                writes.add(key, entity.withVersion(0), expectation);
            } else {
                writes.add(key, entity.withKey(key), Write.Expectation.GENERATED);
            }
        }
        return Collections.unmodifiableList(keys);
    }

    private void deleteExpired(List<Key> keys) {
        if (!keys.isEmpty()) {
            reads.read(view, keys);
            keys.forEach(key -> cascades.deleteWithOwned(key, false));
            cascades.resolve();
        }
    }

    /** Adds the writes that follow from the others. Nobody sees expired referrers, so they must not block a delete. */
    private void finishWrites() {
        checkActive();
        for (boolean more = !writes.isEmpty(); more; ) {
            cascades.resolve();
            List<Key> expired = Obstacles.expiredReferrers(this);
            deleteExpired(expired);
            more = !expired.isEmpty();
        }
    }

    private Key generate(Key incomplete) {
        Key key = engine.ids.generate(incomplete);
        while (writes.get(key) != null) {
            key = engine.ids.generate(incomplete);
        }
        return key;
    }

    @Override
    public void update(Entity entity) {
        requireExisting(entity.key());
        put(entity);
    }

    @Override
    public void update(Entity entity, long expectedVersion) {
        requireVersion(entity.key(), expectedVersion);
        put(entity);
    }

    @Override
    public void delete(Key key, long expectedVersion) {
        requireVersion(key, expectedVersion);
        delete(key);
    }

    private Entity requireExisting(Key key) {
        checkWritable();
        Entity existing = byKey.read(List.of(key), true).get(key);
        if (existing == null) {
            throw Violations.notFound(key);
        }
        return existing;
    }

    private void requireVersion(Key key, long expected) {
        long actual = requireExisting(key).version();
        if (actual != expected) {
            throw Violations.staleVersion(key, expected, actual);
        }
    }

    @Override
    public void deleteAll(Collection<Key> keys) {
        prepareDelete(keys).forEach(key -> cascades.deleteWithOwned(key, false));
    }

    @Override
    public void deleteAll(Collection<Key> keys, DeleteOption option) {
        for (Key key : prepareDelete(keys)) {
            switch (option) {
                case KEEP_OWNED -> cascades.delete(key, false);
                case MAPPED -> cascades.deleteWithOwned(key, true);
            }
        }
    }

    @Override
    public void deleteTree(Key key) {
        prepareDelete(List.of(key)).forEach(cascades::deleteTree);
    }

    @Override
    public void deleteWithoutCascade(Collection<Key> keys) {
        prepareDelete(keys).forEach(key -> writes.add(key, null, Write.Expectation.NOTHING));
    }

    private Collection<Key> prepareDelete(Collection<Key> keys) {
        checkWritable();
        keys.forEach(EngineTransaction::complete);
        touch(keys);
        return keys;
    }

    @Override
    public Deletions deletions() {
        finishWrites();
        return cascades.summary();
    }

    /** Gives the results as the datastore itself sees them: in the default mode, over the writes so far, and expired or not. */
    void forEachStored(Query query, Consumer<Entity> action) {
        try (Results results = new QueryReads(this, true).open(query, () -> {})) {
            results.forEachRemaining(entity -> action.accept(view.catalog().asWritten(entity)));
        }
    }

    @Override
    public Revisions history(Key key) {
        return new EngineDatastore(engine, () -> this, () -> {}).history(key);
    }

    @Override
    public Results run(Query query) {
        prepare();
        Answer answer = cached.toQuery(query, Question::run);
        if (answer != null) {
            return answer.results();
        }
        admit(query);
        return open(query);
    }

    Results open(Query query) {
        return queries.open(query, () -> {});
    }

    /** Runs the one query of this transaction, which ends with it. */
    Results runAndEnd(Query query) {
        try {
            Answer answer = cached.toQuery(query, Question::run);
            if (answer != null) {
                close();
                return answer.results();
            }
            admit(query);
            return queries.open(query, this::close);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public long count(Query query) {
        prepare();
        Answer answer = cached.toQuery(query, Question::count);
        if (answer != null) {
            return answer.count();
        }
        admit(query);
        return queries.count(query);
    }

    Lifetimes lifetimes() {
        return reads.verbatim ? Lifetimes.endless() : lifetimes;
    }

    Reading reading() {
        return engine.vocabulary.of(view.catalog());
    }

    @Override
    public void checkConstraints() {
        finishWrites();
        if (!writes.isEmpty()) {
            new Commit(engine, reads, writes.all()).check(view);
        }
    }

    @Override
    public void commit() {
        checkActive();
        try {
            cached.checkNotStale();
            finishWrites();
            admitCommit();
            if (!writes.isEmpty() || !reads.locks.isEmpty()) {
                Commit commit = new Commit(engine, reads, writes.all());
                engine.cache.around(() -> writes.all().stream().map(Write::key), () -> run(commit));
                engine.meter.committed();
                commit.reclaim();
            }
        } catch (ConflictException e) {
            engine.meter.conflicted(e.key());
            throw e;
        } finally {
            close();
        }
    }

    private void run(Commit commit) {
        try {
            commit.run(view);
        } catch (ConstraintException e) {
            // A referrer that the snapshot did not have goes the same way when the work is run again.
            throw cascades.hasSwept(e.referrer()) ? new ConflictException(e.key()) : e;
        }
    }

    @Override
    public void rollback() {
        checkActive();
        close();
    }

    @Override
    public boolean isActive() {
        return active;
    }

    @Override
    public void close() {
        active = false;
        view.close();
    }

    void prepare() {
        checkActive();
        cascades.beforeRead();
    }

    private void prepareWrite() {
        checkWritable();
        cascades.beforeWrite();
    }

    private void checkWritable() {
        checkActive();
        if (readOnly) {
            throw new IllegalArgumentException(
                    "A read-only transaction cannot write. Begin it without READ_ONLY or SNAPSHOT.");
        }
        cached.leave();
    }

    void checkActive() {
        engine.checkOpen();
        if (!active) {
            throw new IllegalStateException("The transaction has ended. Begin another.");
        }
    }

    static Key complete(Key key) {
        if (!key.isComplete()) {
            throw new IllegalArgumentException(key + " has no id yet, so it names no entity.");
        }
        return key;
    }
}
