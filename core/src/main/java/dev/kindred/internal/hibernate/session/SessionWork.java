package dev.kindred.internal.hibernate.session;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.work.Tenancy;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.TransactionRequiredException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.CacheMode;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.resource.transaction.backend.jdbc.spi.JdbcResourceTransaction;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorOwner;
import org.hibernate.resource.transaction.spi.TransactionStatus;
import org.jspecify.annotations.Nullable;

/** A session's transaction, and the snapshots from which it reads when it has none. */
public final class SessionWork implements JdbcResourceTransaction {
    private static final System.Logger LOG = System.getLogger(SessionWork.class.getName());

    /** A check costs as much as all writes so far, so a larger transaction is checked by its commit only. */
    private static final int WRITES_CHECKED_AT_FLUSH = 200;

    private final TransactionCoordinatorOwner owner;
    private final AdditionsCommit additions;
    private boolean writing;
    private @Nullable CollectionUses collections;
    private @Nullable Unit unit;
    private @Nullable Tenancy tenancy;
    private @Nullable Owners owners;
    private TransactionStatus status = TransactionStatus.NOT_ACTIVE;
    private @Nullable UnitOfWork transaction;
    /** Outside a transaction, the snapshot of the read under way, which nested reads share. */
    private @Nullable UnitOfWork snapshot;

    private long checkedWrites;
    private boolean detached;
    private boolean closed;

    private boolean readOnly;
    private @Nullable Isolation isolation;
    private @Nullable BooleanSupplier suspended;
    private @Nullable Deadline deadline;

    /** Set where the transaction may be run again. */
    private @Nullable NewInstances newInstances;

    public SessionWork(TransactionCoordinatorOwner owner, AdditionsCommit additions) {
        this.owner = owner;
        this.additions = additions;
    }

    /** Commits a transaction that has added to collections. */
    public interface AdditionsCommit {
        void run(List<PersistentCollection<?>> collections, UnitOfWork work, SharedSessionContractImplementor session);
    }

    /** The builder that a session's transaction coordinator names, which is how its work is found again. */
    public interface Holder {
        SessionWork work();
    }

    @SuppressWarnings("ReferenceEquality")
    public static SessionWork of(SharedSessionContractImplementor session) {
        SessionWork work = ((Holder) session.getTransactionCoordinator().getTransactionCoordinatorBuilder()).work();
        if (session != work.session()) {
            Tenants.requireSame(session, work.session(), work.tenancy());
        }
        return work;
    }

    public static SessionWork behind(EntityManager manager) {
        return of(manager.unwrap(SessionImplementor.class));
    }

    public static Mapping mapping(SharedSessionContractImplementor session) {
        return of(session).unit().mapping();
    }

    private SharedSessionContractImplementor session() {
        return (SharedSessionContractImplementor) owner.getJdbcSessionOwner();
    }

    public Unit unit() {
        if (unit == null) {
            unit = Unit.of(session().getFactory());
        }
        return unit;
    }

    /** Holds until the transaction ends, and must come before its first read. */
    public void refuseWrites() {
        checkActive();
        if (transaction != null) {
            throw new IllegalStateException(
                    "The transaction is in use already. Make it read-only right after it begins.");
        }
        readOnly = true;
    }

    /** Holds for the transaction's reads from now on. */
    public void setIsolation(Isolation level) {
        checkActive();
        isolation = level;
        if (transaction != null) {
            transaction.transaction().setIsolation(level);
        }
    }

    /** As {@link Transaction#prepareRetry}. */
    public void prepareRetry(ConflictException lost, int losses) {
        inTransaction(work -> work.transaction().prepareRetry(lost, losses));
    }

    /** Notes what the transaction persists from now on, to reset it if it meets a conflict. */
    public NewInstances expectRetry() {
        checkActive();
        if (newInstances == null) {
            newInstances = new NewInstances();
        }
        return newInstances;
    }

    @Nullable
    NewInstances newInstances() {
        return newInstances;
    }

    public void noteDetached() {
        detached = true;
    }

    /** Whether a managed entity may still refer to one that has left the session. */
    boolean hasDetached() {
        return detached;
    }

    public Owners owners() {
        if (owners == null) {
            owners = new Owners();
        }
        return owners;
    }

    private UnitOfWork open(Transaction.Option... options) {
        return new UnitOfWork(unit().datastore(), unit().mapping().kinds(), tenancy(), options)
                .applying(unit().mapping().sql());
    }

    public Tenancy tenancy() {
        if (tenancy == null) {
            tenancy = Tenants.of(session(), unit());
        }
        return tenancy;
    }

    private boolean isActive() {
        return status == TransactionStatus.ACTIVE || status == TransactionStatus.MARKED_ROLLBACK;
    }

    boolean isUnderWay() {
        return isActive() && !closed;
    }

    boolean isSuspended() {
        return suspended != null && suspended.getAsBoolean();
    }

    /** Holds until the transaction ends. */
    public void suspendWhile(BooleanSupplier condition) {
        checkActive();
        suspended = condition;
    }

    private void checkActive() {
        if (!isActive()) {
            throw new TransactionRequiredException(
                    "Writing or locking needs a transaction, also in a stateless session or with hibernate.allow_update_outside_transaction. Begin one first.");
        }
    }

    /** Gives the transaction that has just begun a timeout. */
    public void limitTime(int seconds) {
        deadline = Deadline.after(Duration.ofSeconds(seconds));
    }

    /** Uses the datastore within the transaction's timeout, and fails as JPA expects. */
    public <T extends @Nullable Object> T translating(Supplier<T> work) {
        return deadline == null
                ? Failures.translating(unit(), work)
                : deadline.call(() -> Failures.translating(unit(), work));
    }

    /** Runs a query's reads or writes within its timeout, if it has one. */
    public static <T extends @Nullable Object> T timed(QueryOptions options, Supplier<T> work) {
        Integer seconds = options.getTimeout();
        return seconds == null || seconds <= 0
                ? work.get()
                : Deadline.after(Duration.ofSeconds(seconds)).call(work);
    }

    /** Reads in the session's transaction, or else from a snapshot that lasts as long as this call. */
    public <T extends @Nullable Object> T read(Function<UnitOfWork, T> work) {
        if (isActive() || snapshot != null) {
            return translating(() -> work.apply(inCacheMode(isActive() ? joined() : requireNonNull(snapshot))));
        }
        try (ReadScope scope = readScope()) {
            return scope.read(work);
        }
    }

    /** Hibernate sets the session's mode to that of a query or a find while it runs. */
    private UnitOfWork inCacheMode(UnitOfWork work) {
        CacheMode mode = cacheMode();
        work.useCache(
                mode.isGetEnabled()
                        ? (mode.isPutEnabled() ? CacheUse.USE : CacheUse.READ)
                        : (mode.isPutEnabled() ? CacheUse.REFRESH : CacheUse.BYPASS));
        return work;
    }

    /** The session's transaction, which must be active. */
    private UnitOfWork joined() {
        checkActive();
        // Throws once the transaction's timeout has passed.
        session().getJdbcCoordinator().determineRemainingTransactionTimeOutPeriod();
        if (transaction == null) {
            transaction = readOnly
                    ? open(Transaction.Option.CROSS_GROUP, Transaction.Option.READ_ONLY)
                    : open(Transaction.Option.CROSS_GROUP);
            if (isolation != null) {
                transaction.transaction().setIsolation(isolation);
            }
        }
        return transaction;
    }

    /** Changes something in the session's transaction, which must be active. */
    public void write(Consumer<UnitOfWork> change) {
        if (readOnly) {
            throw new PersistenceException(
                    "A read-only transaction cannot write. Write in another; under Spring, in a method with @Transactional(readOnly = false).");
        }
        boolean outer = writing;
        writing = true;
        try {
            inTransaction(change);
        } finally {
            writing = outer;
        }
    }

    public CollectionUses collections() {
        if (collections == null) {
            collections = new CollectionUses();
        }
        return collections;
    }

    /** Whether it is Kindred that looks at the instances, and not the application. */
    boolean isWriting() {
        return writing;
    }

    /** Works in the session's transaction, which must be active, and past the cache. */
    void inTransaction(Consumer<UnitOfWork> step) {
        UnitOfWork work = joined();
        work.useCache(CacheUse.BYPASS);
        translating(() -> {
            try {
                step.accept(work);
            } catch (ConflictException e) {
                if (newInstances != null) {
                    newInstances.noteConflict();
                }
                throw e;
            }
            return true;
        });
    }

    /** For a stream, which reads in several calls. */
    public ReadScope readScope() {
        return isActive() ? new ReadScope(joined(), false) : new ReadScope(open(Transaction.Option.SNAPSHOT), true);
    }

    /** The session's transaction as it was when this was opened, or a snapshot that lasts until this is closed. */
    public final class ReadScope implements AutoCloseable {
        private final UnitOfWork reads;
        private final boolean own;

        private ReadScope(UnitOfWork reads, boolean own) {
            this.reads = reads;
            this.own = own;
        }

        public <T extends @Nullable Object> T read(Function<UnitOfWork, T> work) {
            UnitOfWork outer = snapshot;
            snapshot = reads;
            try {
                return translating(() -> work.apply(inCacheMode(reads)));
            } finally {
                snapshot = outer;
            }
        }

        @Override
        public void close() {
            if (own) {
                reads.close();
            }
        }
    }

    /** The native API. In a transaction each call joins it, after {@code flush} has run. */
    public Datastore datastore(Runnable flush) {
        return unit().datastore().joining(() -> {
            if (!isActive()) {
                return null;
            }
            flush.run();
            return read(UnitOfWork::shareTransaction);
        });
    }

    /** Throws what the flushed writes would fail with at commit, as far as that is known and cheap to find out. */
    public void checkFlushed() {
        if (transaction != null) {
            inTransaction(work -> {
                Transaction settled = work.transaction();
                if (work.writeCount() > checkedWrites && work.writeCount() <= WRITES_CHECKED_AT_FLUSH) {
                    checkedWrites = work.writeCount();
                    settled.checkConstraints();
                }
            });
        }
    }

    /** Ends the transaction of a session that closes in the middle of it. */
    public void close() {
        closed = true;
        if (transaction != null) {
            transaction.close();
            transaction = null;
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException(
                    "The session was closed before its transaction ended, so nothing was committed.");
        }
    }

    @Override
    public void begin() {
        unit().transactions().noteBegun(session());
        status = TransactionStatus.ACTIVE;
        checkedWrites = 0;
    }

    @Override
    public void commit() {
        checkOpen();
        TransactionStatus outcome = TransactionStatus.FAILED_COMMIT;
        Set<Key> written = transaction == null ? Set.of() : transaction.cacheable();
        try {
            if (transaction != null) {
                List<PersistentCollection<?>> addedTo = collections == null ? List.of() : collections.addedTo();
                inTransaction(addedTo.isEmpty() ? UnitOfWork::commit : work -> additions.run(addedTo, work, session()));
            }
            outcome = TransactionStatus.COMMITTED;
        } finally {
            end(outcome);
        }
        if (!written.isEmpty() && cacheMode().isPutEnabled()) {
            cache(written);
        }
    }

    /** JPA has a commit put its entities into the cache. Only a read can do that without racing other writers. */
    private void cache(Set<Key> written) {
        try {
            read(work -> work.load(written));
        } catch (PersistenceException e) {
            LOG.log(System.Logger.Level.DEBUG, "What was committed is cached when it is next read", e);
        }
    }

    private CacheMode cacheMode() {
        return Objects.requireNonNullElse(session().getCacheMode(), CacheMode.NORMAL);
    }

    @Override
    public void rollback() {
        checkOpen();
        end(TransactionStatus.ROLLED_BACK);
    }

    private void end(TransactionStatus outcome) {
        status = outcome;
        UnitOfWork ended = transaction;
        if (ended != null) {
            translating(() -> {
                ended.close();
                return true;
            });
            transaction = null;
        }
        deadline = null;
        suspended = null;
        if (collections != null) {
            collections.end();
            collections = null;
        }
        if (newInstances != null) {
            newInstances.resetIfConflicted();
            newInstances = null;
        }
        readOnly = false;
        isolation = null;
    }

    @Override
    public TransactionStatus getStatus() {
        return status;
    }

    @Override
    public void markRollbackOnly() {
        if (status == TransactionStatus.ACTIVE) {
            status = TransactionStatus.MARKED_ROLLBACK;
        }
    }
}
