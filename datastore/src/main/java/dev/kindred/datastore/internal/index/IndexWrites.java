package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.spi.Row;
import java.util.function.Function;

/** The commit, as the maintainers of indexes see it. */
public interface IndexWrites {
    void put(Row row);

    void delete(byte[] row);

    /** Puts a row on condition that no other entity holds it once the commit is complete. */
    void claim(Row row, Function<byte[], ConstraintException> heldBy);

    /** Deletes a row only if it has this value. */
    void deleteIfHeld(Row row);
}
