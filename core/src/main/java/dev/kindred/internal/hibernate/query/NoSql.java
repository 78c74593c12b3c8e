package dev.kindred.internal.hibernate.query;

import dev.kindred.internal.plan.function.EvaluationException;
import jakarta.persistence.PersistenceException;
import java.sql.SQLDataException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.exception.DataException;

/** Stands in for the SQL database that is not there: it refuses stored procedures, and reports failures as one would. */
public final class NoSql {
    private NoSql() {}

    static PersistenceException refusal(String what) {
        return new PersistenceException(
                "Kindred does not support " + what
                        + ", since entities are not kept in tables of their own. Use JPQL, Criteria or em.unwrap(Datastore.class).");
    }

    /** What Hibernate would throw had a database reported the failure, since callers such as Spring go by its class. */
    static RuntimeException asFromDatabase(RuntimeException failure) {
        return failure instanceof EvaluationException
                ? new DataException(failure.getMessage(), new SQLDataException(failure.getMessage(), "22000", failure))
                : failure;
    }

    /** Like any failure of an entity manager, the refusal marks its transaction for rollback. */
    public static RuntimeException procedure(String name, SharedSessionContractImplementor session) {
        session.checkOpen();
        return session.getExceptionConverter().convert(refusal("stored procedures such as " + name));
    }
}
