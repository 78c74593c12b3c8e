package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Placement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB's one statement for a batch that appends a row to a {@linkplain Placement series} and moves its tail.
 *
 * <p>A subquery would cost the server more than the insert. So the tail is inserted too, and the update of that duplicate
 * checks it, and leaves a number in LAST_INSERT_ID for the second row. A failed check overflows a double, which is an error
 * in every sql_mode.
 */
final class LoneAppend {
    private static final String TEXT = """
            INSERT INTO %s (k, v) VALUES (?, %sLAST_INSERT_ID(0)), (IF(LAST_INSERT_ID(), %s, EXP(1000)), ?) \
            ON DUPLICATE KEY UPDATE v = IF(LAST_INSERT_ID() = 0 AND %s AND LAST_INSERT_ID(%s), %s, EXP(1000))""";

    private static final String NUMBER = "UNHEX(LPAD(HEX(LAST_INSERT_ID()), 16, '0'))";
    private static final String NEXT = "CAST(CONV(HEX(LEFT(v, 8)), 16, 10) AS UNSIGNED) + 1";

    /** The position before a string, or one past any tail if it is absent. It is terse, so that 64 still fit a prepared text. */
    private static final String BEFORE = ",INSTR(v,?)-1&4095";

    /** What a text depends on. {@code avoided} is -1 for a batch that keeps its own key. */
    private record Variant(String table, boolean trusted, int avoided, int keptBytes) {}

    private final String sessionCheck;
    private final Map<Variant, String> texts = new ConcurrentHashMap<>();

    LoneAppend(String sessionCheck) {
        this.sessionCheck = sessionCheck;
    }

    /**
     * Null if the batch does anything else.
     *
     * @param trusted whether the session needs no check
     */
    @Nullable
    Sql of(String table, Batch batch, boolean trusted) {
        if (batch.writes().size() != 2
                || batch.expected().size() != 2
                || !batch.deletedRanges().isEmpty()
                || !batch.emptyAfterwards().isEmpty()) {
            return null;
        }
        Map.Entry<byte[], byte @Nullable []> tail = batch.expected().firstEntry();
        Map.Entry<byte[], byte @Nullable []> absent = batch.expected().lastEntry();
        byte[] before = tail.getValue();
        byte[] mark = batch.writes().get(tail.getKey());
        byte[] key = absent.getKey();
        byte[] value = batch.writes().get(key);
        if (before == null
                || before.length != Placement.MARK_BYTES
                || mark == null
                || absent.getValue() != null
                || value == null) {
            return null;
        }
        Placement placement = batch.placement();
        if (placement == null) {
            return Sql.of(textOf(new Variant(table, trusted, -1, 0)), tail.getKey(), key, value, before, mark);
        }
        List<byte[]> parameters = new ArrayList<>();
        byte[] basis = idIn(before);
        byte[] keyStart = Arrays.copyOf(key, Placement.numberOffset(key));
        Collections.addAll(parameters, tail.getKey(), keyStart, new byte[] {key[key.length - 1]}, value, basis);
        List<byte[]> avoided = placement.avoided();
        int count = 0;
        // Repeats up to a power of two keep the texts few, so that the server prepares them.
        for (; count < avoided.size() || Integer.bitCount(count) > 1; count++) {
            parameters.add(avoided.get(count % avoided.size()));
        }
        byte[] footprint = placement.footprint();
        parameters.add(footprint == null ? idIn(mark) : ByteArrays.concat(idIn(mark), footprint));
        return new Sql(textOf(new Variant(table, trusted, count, placement.keptBytes())), parameters);
    }

    private static byte[] idIn(byte[] mark) {
        return Arrays.copyOfRange(mark, Long.BYTES, Placement.MARK_BYTES);
    }

    private String textOf(Variant wanted) {
        return texts.computeIfAbsent(wanted, variant -> {
            String check = variant.trusted ? "" : sessionCheck + " & ";
            if (variant.avoided < 0) {
                return TEXT.formatted(variant.table, check, "?", "LEFT(v, 16) = ?", "1", "?");
            }
            return TEXT.formatted(
                    variant.table,
                    check,
                    "CONCAT(?, " + NUMBER + ", ?)",
                    "INSTR(v, ?) BETWEEN 1 AND LEAST(4095, 4095" + BEFORE.repeat(variant.avoided) + ")",
                    NEXT,
                    "LEFT(CONCAT(%s, ?, MID(v, 9)), %s)".formatted(NUMBER, Long.BYTES + variant.keptBytes));
        });
    }

    /** Whether an overflow is that of a failed condition. */
    static boolean isRefusal(SQLException overflow) {
        return String.valueOf(overflow.getMessage()).contains("DOUBLE");
    }

    /** Takes the number that a placed batch's statement has given without an error. */
    static void tell(IntConsumer listener, Batch batch, long number) {
        long passed = number - Placement.numberOf(batch.writes().lastKey());
        if (passed < 0 || passed >= Placement.PLACES) {
            throw JdbcStore.unknownOutcome(new SQLException("The insert did not tell its row's number"));
        }
        if (passed > 0) {
            listener.accept((int) passed);
        }
    }
}
