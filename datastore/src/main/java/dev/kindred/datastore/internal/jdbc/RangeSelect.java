package dev.kindred.datastore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Lookup;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The statements that read several ranges, and the rows that one of them names, in one round trip. Either each range is
 * a numbered part of a union, or all are merged into one ordered scan under one limit, whose rows are dealt out as they
 * come. If that limit is reached, the ranges past the last row are incomplete, and the caller asks for them again.
 */
final class RangeSelect {
    private static final int RANGES_PER_STATEMENT = 100;

    /** Within the memory that MySQL allows its range optimizer, past which it would read the whole table. */
    private static final int MOST_MERGED = 512;

    /** Bounds the rows of one long range that are read in vain under a shared limit. */
    static final int MOST_SURPLUS = 10_000;

    private static final int FAN_OUT = 6;
    private static final Comparator<Range> BY_END = Comparator.comparing(Range::to, ByteArrays.ORDER);

    private final Table table;
    private final List<Range> ranges;
    private final @Nullable Followed followed;
    private final boolean merged;
    private final List<List<Row>> results = new ArrayList<>();
    private final Map<ByteBuffer, byte[]> lookedUp = new HashMap<>();

    /** The numbers of the merged ranges that later rows may still fall into, by their starts. */
    private final Deque<Integer> open = new ArrayDeque<>();

    private int rowsToCome;
    private byte[] lastKey = ByteArrays.EMPTY;

    /** A range whose rows name others. */
    record Followed(Range range, Lookup lookup) {}

    /** @param mayMerge whether the ranges may share one limit, so that a long one can crowd out those after it */
    RangeSelect(Table table, List<Range> ranges, @Nullable Followed followed, boolean mayMerge) {
        this.table = table;
        this.ranges = ranges;
        this.followed = followed;
        long limit = 0;
        long longest = 0;
        boolean forward = true;
        for (Range range : ranges) {
            results.add(new ArrayList<>());
            limit += range.limit();
            longest = Math.max(longest, range.limit());
            forward &= !range.reverse();
        }
        // An OR costs the server much less than a union.
        this.merged = mayMerge
                && forward
                && table.dialect().findsRangesInOr()
                && ranges.size() <= MOST_MERGED
                && limit < Integer.MAX_VALUE;
        this.rowsToCome = (int) Math.min(limit, longest + MOST_SURPLUS);
        if (merged) {
            Integer[] numbers = new Integer[ranges.size()];
            Arrays.setAll(numbers, i -> i);
            Arrays.sort(
                    numbers,
                    (a, b) -> ByteArrays.compare(
                            ranges.get(a).from(), ranges.get(b).from()));
            Collections.addAll(open, numbers);
        }
    }

    List<Sql> statements() {
        if (merged) {
            List<Range> byStart = new ArrayList<>(open.size());
            open.forEach(number -> byStart.add(ranges.get(number)));
            return List.of(select("", followed != null, byStart, " LIMIT " + rowsToCome));
        }
        List<Sql> selects = new ArrayList<>();
        for (Range range : ranges) {
            selects.add(select(
                            ", " + selects.size() + " AS n",
                            isFollowed(range),
                            List.of(range),
                            (range.reverse() ? " DESC" : "") + " LIMIT " + range.limit())
                    .within(text -> "(" + text + ")"));
        }
        return Sql.groups(selects, RANGES_PER_STATEMENT).stream()
                .map(group -> group.size() == 1
                        ? group.get(0)
                        : Sql.join(" UNION ALL ", group).within(text -> text + " LIMIT " + Integer.MAX_VALUE))
                .toList();
    }

    @SuppressWarnings("ReferenceEquality") // the hint is for one request
    private boolean isFollowed(Range range) {
        return followed != null && followed.range() == range;
    }

    private Sql select(String number, boolean follows, List<Range> some, String ending) {
        List<byte[]> parameters = new ArrayList<>();
        String from = " FROM " + table.name() + " i" + table.dialect().byKey();
        StringBuilder text = new StringBuilder("SELECT i.k, i.v");
        if (follows) {
            Lookup lookup = requireNonNull(followed).lookup();
            parameters.add(lookup.prefix());
            parameters.add(new byte[lookup.offset()]);
            text.append(table.dialect().selectNamedRow(table.name(), lookup, number + from));
        } else {
            // All parts of a union have the same columns.
            text.append(followed == null ? "" : ", i.k AS named").append(number).append(from);
        }
        appendAny(some, text.append(" WHERE ("), parameters);
        return new Sql(text.append(") ORDER BY i.k").append(ending).toString(), parameters);
    }

    /** The server tries each row that it has found against the whole condition, so many ranges go as a tree. */
    private static void appendAny(List<Range> byStart, StringBuilder text, List<byte[]> parameters) {
        int size = (byStart.size() + FAN_OUT - 1) / FAN_OUT;
        for (int from = 0; from < byStart.size(); from += size) {
            List<Range> part = byStart.subList(from, Math.min(byStart.size(), from + size));
            text.append(from == 0 ? "" : " OR ");
            parameters.add(part.get(0).from());
            if (part.size() == 1 && part.get(0).isOneKey()) {
                text.append("i.k = ?");
                continue;
            }
            text.append("i.k >= ? AND i.k < ?");
            parameters.add(Collections.max(part, BY_END).to());
            if (part.size() > 1) {
                appendAny(part, text.append(" AND ("), parameters);
                text.append(')');
            }
        }
    }

    void read(ResultSet result) throws SQLException {
        Row row = new Row(result.getBytes(1), result.getBytes(2));
        if (!merged) {
            add(result.getInt(followed == null ? 3 : 4), row, result);
            return;
        }
        rowsToCome--;
        lastKey = row.key();
        for (Iterator<Integer> numbers = open.iterator(); numbers.hasNext(); ) {
            int number = numbers.next();
            Range range = ranges.get(number);
            if (ByteArrays.compare(row.key(), range.from()) < 0) {
                break;
            }
            if (ByteArrays.compare(row.key(), range.to()) < 0
                    && results.get(number).size() < range.limit()) {
                add(number, row, result);
            } else {
                numbers.remove();
            }
        }
    }

    private void add(int range, Row row, ResultSet result) throws SQLException {
        results.get(range).add(row);
        byte[] named = isFollowed(ranges.get(range)) ? result.getBytes(3) : null;
        if (named != null) {
            lookedUp.put(ByteBuffer.wrap(requireNonNull(followed).lookup().target(row)), named);
        }
    }

    /** The rows of each range; null for one that was crowded out. */
    List<@Nullable List<Row>> results() {
        List<@Nullable List<Row>> answers = new ArrayList<>(results);
        Comparator<Row> ascending = Comparator.comparing(Row::key, ByteArrays.ORDER);
        for (int i = 0; i < ranges.size(); i++) {
            Range range = ranges.get(i);
            if (!merged) {
                // A union promises no order; sorting rows that are in order already is one pass.
                results.get(i).sort(range.reverse() ? ascending.reversed() : ascending);
            } else if (rowsToCome == 0
                    && results.get(i).size() < range.limit()
                    && ByteArrays.compare(lastKey, range.to()) < 0) {
                answers.set(i, null);
            }
        }
        return answers;
    }

    Map<ByteBuffer, byte[]> lookedUp() {
        return lookedUp;
    }
}
