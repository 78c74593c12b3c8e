package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.internal.index.IndexColumns;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.Arrays;

/**
 * One range of an {@link IndexAccess}, and how its rows turn into positions of an order.
 *
 * @param prefix what the rows start with, fixed columns included
 * @param constants for each term of the order, its part if all rows share it, and null if the next column holds it
 * @param pathStart the start of the path, which the rows leave out
 */
record RangePlan(IndexAccess access, Order order, Range range, byte[] prefix, byte[][] constants, byte[] pathStart) {
    /** Whether the columns run against the order, so that the range is read backward. */
    boolean backward() {
        for (int part = order.lists().size(); part < constants.length; part++) {
            if (constants[part] == null) {
                return order.sorts().get(part - order.lists().size()).descending()
                        != access.rest().get(0).descending();
            }
        }
        return order.keyDescending();
    }

    /** Ties go by key in the order's direction, which may be the opposite of the scan's. */
    boolean tiesRunAgainstScan() {
        return backward() != order.keyDescending();
    }

    /** What the scan reads after all rows that start with {@code group}. */
    Range past(Range within, byte[] group) {
        return backward() ? within.below(group) : within.atLeast(ByteArrays.afterPrefix(group));
    }

    /** What the scan reads from the first row that starts with {@code group} on. */
    Range from(Range within, byte[] group) {
        return backward() ? within.below(ByteArrays.afterPrefix(group)) : within.atLeast(group);
    }

    /** The offset in a row's key at which the path begins. */
    int pathOffset(Row row) {
        int offset = prefix.length;
        for (int column = access.fixed().size();
                column < access.source().columns().size();
                column++) {
            offset += row.value()[column] & 0xFF;
        }
        return offset;
    }

    byte[] path(Row row) {
        byte[] below = Arrays.copyOfRange(row.key(), pathOffset(row), row.key().length);
        return pathStart.length == 0 ? below : ByteArrays.concat(pathStart, below);
    }

    /** False if no part of the row's position can be long enough to have been cut. */
    boolean mayBeCut(Row row) {
        boolean any = IndexColumns.isCut(row.key());
        for (byte[] constant : constants) {
            any |= constant != null && IndexColumns.isCut(constant);
        }
        return any;
    }

    Position position(Row row, boolean backward) {
        byte[][] parts = Arrays.copyOf(constants, constants.length + 1);
        int offset = prefix.length;
        int column = access.fixed().size();
        for (int part = 0; part < constants.length; part++) {
            if (constants[part] == null) {
                int end = offset + (row.value()[column++] & 0xFF);
                parts[part] = Order.directed(Arrays.copyOfRange(row.key(), offset, end), backward);
                offset = end;
            }
        }
        parts[constants.length] = order.keyPart(path(row));
        return new Position(parts);
    }
}
