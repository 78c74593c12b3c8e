package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.spi.*;
import java.sql.SQLException;
import java.util.*;

/** Has the server choose the key of a {@link Placement}. */
final class PlacedRows {
    private PlacedRows() {}

    /**
     * Selects the key after as many as can be passed. If some row cannot, that key is taken, and an insert of it fails.
     *
     * <p>Each key is a parameter of its own, since MariaDB would cut one long parameter by characters, even after a cast.
     */
    static Sql selectKey(Table table, Placement placement) {
        List<byte[]> keys = placement.keys();
        byte[] first = keys.get(0);
        StringBuilder choice = new StringBuilder("SELECT CASE COUNT(*)");
        for (int place = 0; place < keys.size(); place++) {
            choice.append(" WHEN ").append(place).append(" THEN ?");
        }
        Dialect dialect = table.dialect();
        List<Sql> parts = new ArrayList<>();
        parts.add(new Sql(choice.toString(), keys));
        parts.add(Sql.of(
                " END FROM " + table.name() + " r" + dialect.byKey() + " WHERE r.k >= ? AND r.k < ? AND "
                        + dialect.lastBytes("r.k", 1) + " = ? AND " + dialect.lastBytes("r.v", 1) + " = ?",
                first,
                keys.get(keys.size() - 1),
                new byte[] {first[first.length - 1]},
                new byte[] {Placement.PASSABLE}));
        String absent = " AND POSITION(? IN " + dialect.lastBytes("r.v", Placement.TAIL_BYTES) + ") = 0";
        List<byte[]> avoided = placement.avoided();
        for (int i = 0; i < avoided.size() || Integer.bitCount(i) > 1; i++) {
            // Repeats up to a power of two keep the texts few, so that the server prepares them.
            parts.add(Sql.of(absent, avoided.get(i % avoided.size())));
        }
        return Sql.join("", parts);
    }

    /** Tells the listener of the key that the server has returned. */
    static void report(Placement placement, List<byte[]> returned) {
        int place = returned.size() != 1
                ? -1
                : Collections.binarySearch(placement.keys(), returned.get(0), ByteArrays.ORDER);
        if (place < 0) {
            throw JdbcStore.unknownOutcome(new SQLException("The insert did not return its key"));
        }
        if (place > 0) {
            placement.listener().accept(place);
        }
    }
}
