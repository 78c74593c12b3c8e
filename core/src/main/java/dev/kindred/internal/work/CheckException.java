package dev.kindred.internal.work;

import jakarta.persistence.PersistenceException;
import org.jspecify.annotations.Nullable;

/** A value breaks a check constraint. */
public final class CheckException extends PersistenceException {
    private static final long serialVersionUID = 1;

    private final @Nullable String constraint;

    /** @param what the entity, or the collection in it */
    public CheckException(String what, @Nullable String constraint, String condition) {
        super("%s breaks the check constraint %s(%s). Give it values that pass."
                .formatted(what, constraint == null ? "" : constraint + " ", condition));
        this.constraint = constraint;
    }

    /** Its name, if it has one. */
    public @Nullable String constraint() {
        return constraint;
    }
}
