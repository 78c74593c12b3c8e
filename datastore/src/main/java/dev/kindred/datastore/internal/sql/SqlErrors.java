package dev.kindred.datastore.internal.sql;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientException;
import org.h2.api.ErrorCode;
import org.h2.message.DbException;

/** The failures that are Kindred's own, in the form in which H2 hands them on unchanged. */
final class SqlErrors {
    private SqlErrors() {}

    static DbException unsupported(String message) {
        return DbException.convert(new SQLFeatureNotSupportedException(message, "0A000"));
    }

    static IllegalStateException otherVersion(ReflectiveOperationException cause) {
        return new IllegalStateException(
                "Kindred's SQL does not work with this version of H2. Use one from 2.3 to 2.5.", cause);
    }

    static DbException readOnly() {
        return DbException.convert(new SQLNonTransientException(
                "This connection only reads. Change entities through the application.", "25006"));
    }

    static DbException noSchemaChange() {
        return unsupported(
                "SQL cannot change the schema, since the tables are views of entities. Change the mapping instead.");
    }

    static DbException misfit(String message, Throwable cause) {
        return DbException.convert(new SQLDataException(message, "22000", cause));
    }

    static DbException tooLarge(String message) {
        return DbException.convert(new SQLNonTransientException(message, "53200"));
    }

    /** What a statement's caller gets for a failure in the engine. A failure of the datastore is thrown as itself. */
    static SQLException explained(SQLException failure) {
        if (failure.getErrorCode() == ErrorCode.ADMIN_RIGHTS_REQUIRED) {
            return new SQLFeatureNotSupportedException(
                    "SQL over entities cannot reach files, Java code, other databases or the engine's settings. Do that in the application.",
                    "0A000",
                    failure);
        }
        if (failure.getErrorCode() == ErrorCode.OUT_OF_MEMORY) {
            return HeapGuard.failure().getSQLException();
        }
        if ((failure.getErrorCode() == ErrorCode.GENERAL_ERROR_1
                        || failure.getErrorCode() == ErrorCode.EXCEPTION_IN_FUNCTION_1)
                && failure.getCause() instanceof RuntimeException cause
                && !(cause instanceof DbException)) {
            throw cause;
        }
        return failure;
    }
}
