package dev.kindred.internal.hibernate.session;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.work.Tenancy;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.TransactionRequiredException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.transaction.backend.jdbc.spi.JdbcResourceTransaction;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorOwner;
import org.hibernate.resource.transaction.spi.TransactionStatus;
import org.jspecify.annotations.Nullable;

/** A session's transaction, and the snapshots from which it reads when it has none. */
public final class SessionWork implements JdbcResourceTransaction {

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

    /** Reads in the session's transaction, or else from a snapshot that lasts as long as this call. */
    public <T extends @Nullable Object> T read(Function<UnitOfWork, T> work) {
        if (isActive() || snapshot != null) {
            return translating(() -> work.apply(inCacheMode(isActive() ? joined() : requireNonNull(snapshot))));
        }
        try (ReadScope scope = readScope()) {
            return scope.read(work);
        }
    }

    /** Reads from one unit, which nested reads share unless a transaction is active. */
    <T extends @Nullable Object> T readFrom(UnitOfWork reads, Function<UnitOfWork, T> work) {
        UnitOfWork outer = snapshot;
        snapshot = reads;
        try {
            return translating(() -> work.apply(inCacheMode(reads)));
        } finally {
            snapshot = outer;
        }
    }

    /** Hibernate sets the session's mode to that of a query or a find while it runs. */
    private UnitOfWork inCacheMode(UnitOfWork work) {
        work.useCache(CacheModes.useOf(session()));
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
        return isActive()
                ? new ReadScope(this, joined(), false)
                : new ReadScope(this, open(Transaction.Option.SNAPSHOT), true);
    }

    /** The native API. In a transaction each call joins it, after {@code flush} has run. */
    public Datastore datastore(Runnable flush) {
        Datastore joining = unit().datastore().joining(() -> {
            if (!isActive()) {
                return null;
            }
            flush.run();
            return read(UnitOfWork::shareTransaction);
        });
        return TimedCalls.of(Datastore.class, joining, () -> deadline);
    }

    /** Throws what the flushed writes would fail with at commit, as far as that is known and cheap to find out. */
    public void checkFlushed() {
        if (transaction != null) {
            inTransaction(UnitOfWork::checkFlushed);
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
    }

    @Override
    public void commit() {
        checkOpen();
        TransactionStatus outcome = TransactionStatus.FAILED_COMMIT;
        UnitOfWork committed = transaction;
        try {
            if (transaction != null) {
                List<PersistentCollection<?>> addedTo = collections == null ? List.of() : collections.addedTo();
                inTransaction(addedTo.isEmpty() ? UnitOfWork::commit : work -> additions.run(addedTo, work, session()));
            }
            outcome = TransactionStatus.COMMITTED;
        } finally {
            end(outcome);
        }
        if (committed != null) {
            CacheModes.putCommitted(committed.cacheable(), session());
        }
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
