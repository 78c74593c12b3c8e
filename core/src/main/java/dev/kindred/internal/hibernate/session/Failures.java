package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.LockException;
import dev.kindred.datastore.StoreException;
import dev.kindred.internal.work.CheckException;
import dev.kindred.internal.work.MissingValueException;
import jakarta.persistence.EntityExistsException;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.QueryTimeoutException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.HibernateException;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.ConstraintViolationException.ConstraintKind;
import org.jspecify.annotations.Nullable;

/** The datastore's failures as those that JPA programs and their frameworks expect. */
public final class Failures {
    private Failures() {}

    public static <T extends @Nullable Object> T translating(Unit unit, Supplier<T> work) {
        try {
            return work.get();
        } catch (ConflictException e) {
            throw new OptimisticLockException(e.getMessage(), e);
        } catch (ConstraintException e) {
            throw switch (e.rule()) {
                case ALREADY_EXISTS -> new EntityExistsException(e.getMessage(), e);
                case NOT_FOUND, STALE_VERSION -> new OptimisticLockException(e.getMessage(), e);
                case UNIQUE -> named(e, ConstraintKind.UNIQUE, unit);
                case REFERENCE -> named(e, ConstraintKind.FOREIGN_KEY, unit);
            };
        } catch (CheckException e) {
            throw new ConstraintViolationException(
                    e.getMessage(),
                    new SQLIntegrityConstraintViolationException(e.getMessage(), "23513", e),
                    ConstraintKind.CHECK,
                    e.constraint());
        } catch (LockException e) {
            throw ofLock(e);
        } catch (MissingValueException e) {
            throw violation(e, ConstraintKind.NOT_NULL, null);
        } catch (DatastoreException e) {
            if (e instanceof StoreException && Deadline.hasPassed()) {
                throw new QueryTimeoutException(
                        "The timeout of the query or its transaction has passed. " + e.getMessage(), e);
            }
            throw e instanceof StoreException && e.getCause() instanceof SQLException cause
                    ? ofDatabase(e, cause)
                    : new HibernateException(e.getMessage(), e);
        }
    }

    /** After a timeout the transaction can go on, and Hibernate gives the application JPA's exception of the same name. */
    private static RuntimeException ofLock(LockException failure) {
        String message = failure.getMessage();
        if (failure.reason() != LockException.Reason.TIMEOUT) {
            return new jakarta.persistence.PessimisticLockException(
                    message,
                    new org.hibernate.exception.LockAcquisitionException(
                            message, new SQLTransactionRollbackException(message, "40001", failure)));
        }
        return Deadline.hasPassed()
                ? new QueryTimeoutException(
                        "The timeout of the query or its transaction has passed. " + message, failure)
                : new org.hibernate.exception.LockTimeoutException(
                        message, new SQLTimeoutException(message, "HYT00", failure));
    }

    public static boolean isLockTimeout(RuntimeException failure) {
        return failure instanceof org.hibernate.exception.LockTimeoutException
                || failure instanceof jakarta.persistence.LockTimeoutException;
    }

    /** The application's own SQL may fail as late as the commit. */
    private static RuntimeException ofDatabase(DatastoreException failure, SQLException cause) {
        String state = String.valueOf(cause.getSQLState());
        if (state.startsWith("23")) {
            return new ConstraintViolationException(failure.getMessage(), cause, (String) null);
        }
        return state.startsWith("40")
                ? new org.hibernate.exception.LockAcquisitionException(failure.getMessage(), cause)
                : new HibernateException(failure.getMessage(), failure);
    }

    /** Applications look for the constraint's name in the exception, or in the message of its innermost cause. */
    private static ConstraintViolationException named(ConstraintException failure, ConstraintKind kind, Unit unit) {
        String name = unit.mapping().constraintNames().of(failure);
        if (name == null) {
            return violation(failure, kind, null);
        }
        ConstraintException cause = new ConstraintException(
                failure.rule(),
                failure.key(),
                failure.referrer(),
                failure.properties(),
                failure.getMessage() + " The constraint is " + name + ".");
        cause.setStackTrace(failure.getStackTrace());
        return violation(cause, kind, name);
    }

    private static ConstraintViolationException violation(
            RuntimeException cause, ConstraintKind kind, @Nullable String name) {
        return new ConstraintViolationException(
                cause.getMessage(),
                new SQLIntegrityConstraintViolationException(cause.getMessage(), "23000", cause),
                kind,
                name);
    }

    /** Whether a failure comes from a conflict. */
    public static boolean isConflict(Throwable failure) {
        return conflictIn(failure).isPresent();
    }

    public static Optional<ConflictException> conflictIn(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(10)
                .filter(ConflictException.class::isInstance)
                .map(ConflictException.class::cast)
                .findFirst();
    }
}
