package dev.kindred.internal.work;

import dev.kindred.datastore.Key;
import dev.kindred.internal.model.ClassModel;
import jakarta.persistence.PersistenceException;

/** An attribute that is mapped as not nullable is null. */
public final class MissingValueException extends PersistenceException {
    private static final long serialVersionUID = 1;

    MissingValueException(ClassModel type, String attribute, Key key) {
        super(type + "." + attribute + " is null in " + key + ", but is mapped as not nullable. Give it a value.");
    }
}
