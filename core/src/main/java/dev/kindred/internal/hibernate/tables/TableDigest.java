package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.internal.ddl.SqlDatabase;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.TableModel;
import dev.kindred.internal.model.TableModel.TableRole;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The number of a table's rows, and the sum of their hashes, which no order changes. Both sides of a copy must give the same. Left out is only what no application on Hibernate can see: rows of nulls beside an entity, and columns of other classes. */
final class TableDigest {
    private static final int ROWS_PER_REPORT = 10_000;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private final CopiedTable table;
    private final boolean exported;
    private final int[] present;
    private long rows;
    private long sum;

    /** @param exported whether the database has been given the values, and may keep them in a form of its own */
    TableDigest(CopiedTable table, boolean exported) {
        this.table = table;
        this.exported = exported;
        this.present = table.present().stream().mapToInt(Integer::intValue).toArray();
    }

    /** Reads the real table. */
    static TableDigest of(SqlDatabase database, CopiedTable table, boolean exported, Runnable onProgress)
            throws SQLException {
        TableDigest digest = new TableDigest(table, exported);
        database.stream(digest.select(), row -> {
            digest.add(digest.read(row));
            if (digest.rows % ROWS_PER_REPORT == 0) {
                onProgress.run();
            }
        });
        return digest;
    }

    long rows() {
        return rows;
    }

    boolean matches(TableDigest other) {
        return rows == other.rows && sum == other.sum;
    }

    void add(@Nullable Object[] row) {
        if (!isBlank(table.model(), row)) {
            rows++;
            sum += hashOf(row);
        }
    }

    /** Whether a row beside an entity's own holds no value, or is an element that is marked as deleted. */
    static boolean isBlank(TableModel model, @Nullable Object[] row) {
        if (model.role() == TableRole.BASE || model.role() == TableRole.SUBCLASS) {
            return false;
        }
        for (int i = 0; i < row.length; i++) {
            if (row[i] != null
                    && model.table().columns().get(i).source() instanceof ColumnSource.Constant present
                    && !Objects.equals(row[i], present.value())) {
                return true;
            }
        }
        boolean entries = model.role() == TableRole.COLLECTION
                && requireNonNull(Attribute.last(model.collection()).plural()).hasEntries();
        for (List<ColumnGroup> groups : model.values().values()) {
            for (ColumnGroup group : groups) {
                if (row[group.columns().get(0)] != null
                        && !(entries && group.path().get(0).name().equals(Plural.ENTRY_KEY))) {
                    return false;
                }
            }
        }
        return true;
    }

    /** A row of the real table, as its entity's class sees it. */
    @Nullable
    Object[] read(ResultSet result) throws SQLException {
        @Nullable Object[] row = new Object[table.columns().size()];
        for (int i = 0; i < present.length; i++) {
            row[present[i]] = table.column(present[i]).read(result, i + 1);
        }
        if (table.model().discriminator() >= 0) {
            String type = table.model().classIn(row).storedName();
            for (int column : present) {
                if (table.table().columns().get(column).source() instanceof ColumnSource.ByClass byClass) {
                    ColumnSource source = byClass.sources().get(type);
                    row[column] = source == null
                            ? null
                            : source instanceof ColumnSource.Constant constant ? constant.value() : row[column];
                }
            }
        }
        return row;
    }

    String select() {
        return "SELECT " + String.join(", ", table.sql("", table.present())) + " FROM " + table.sql();
    }

    long hashOf(@Nullable Object[] row) {
        long hash = 0;
        for (int column : present) {
            hash = mix(hash, hashOf(row, column));
        }
        return hash;
    }

    long hashOf(@Nullable Object[] row, int position) {
        ColumnBinding column = table.column(position);
        Object value = row[position];
        if (value instanceof String text && column.isPadded()) {
            return hash(text.stripTrailing());
        }
        // A database writes JSON anew, in its own order and spacing.
        return hash(!exported || value == null ? value : column.isJson ? true : column.truncated(value));
    }

    private static long hash(@Nullable Object value) {
        if (value == null) {
            return 0;
        }
        if (value instanceof Long number) {
            return mix(1, number);
        }
        if (value instanceof String text) {
            long hash = 2;
            for (int i = 0; i < text.length(); i++) {
                hash = mix(hash, text.charAt(i));
            }
            return hash;
        }
        if (value instanceof Bytes bytes) {
            long hash = 3;
            for (byte next : bytes.toArray()) {
                hash = mix(hash, next);
            }
            return hash;
        }
        if (value instanceof List<?> list) {
            long hash = 4;
            for (Object element : list) {
                hash = mix(hash, hash(element));
            }
            return hash;
        }
        if (value instanceof PropertyContainer container) {
            return container.properties().entrySet().stream()
                    .filter(entry -> entry.getValue() != null)
                    .mapToLong(entry -> mix(hash(entry.getKey()), hash(entry.getValue())))
                    .sum();
        }
        // A column keeps a number's value and a moment, but not the scale or zone that they were written with.
        if (value instanceof OffsetDateTime || value instanceof ZonedDateTime || value instanceof Instant) {
            Instant moment = Instant.from((java.time.temporal.TemporalAccessor) value);
            return mix(moment.getEpochSecond(), moment.getNano());
        }
        return hash(
                value instanceof BigDecimal decimal
                        ? decimal.stripTrailingZeros().toString()
                        : value instanceof OffsetTime time
                                ? time.withOffsetSameInstant(ZoneOffset.UTC).toString()
                                : value.toString());
    }

    private static long mix(long hash, long next) {
        long mixed = (hash + next + 1) * MULTIPLIER;
        return (mixed ^ (mixed >>> 29)) * MULTIPLIER ^ Long.rotateLeft(hash, 17);
    }
}
