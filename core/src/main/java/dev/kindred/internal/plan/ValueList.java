package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.internal.spill.RowFormat;
import dev.kindred.datastore.internal.spill.SpillMap;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The values on the right of IN, ANY or ALL, with SQL's three-valued answers. Equality goes by a hash set if the values
 * are many and of one sort; every other comparison needs only the lowest and the highest value, and whether there is a
 * null.
 */
public final class ValueList implements AutoCloseable {
    private static final int WORTH_HASHING = 8;

    /** An index range for each of more values would take more memory than a query may have. */
    private static final int LARGE =
            (int) Math.min(100_000, Runtime.getRuntime().maxMemory() >> 14);

    private static final int BYTES_PER_IDENTITY = 64;

    private final Iterable<@Nullable Object> values;
    private final long size;

    /** Null unless the values are in a temporary file. */
    private final @Nullable MemoryBudget spilledFrom;

    private final List<SpillMap> held = new ArrayList<>(0);
    private @Nullable Predicate<@Nullable Object> isMember;
    private boolean hasNull;
    private final List<@Nullable Object> extremes = new ArrayList<>();
    private final Set<Class<?>> families = new HashSet<>();

    /** A list belongs to one expression, and so is only ever folded in one way. */
    private @Nullable ValueList folded;

    public ValueList(List<@Nullable Object> values) {
        this(values, values.size(), null);
    }

    private ValueList(Iterable<@Nullable Object> values, long size, @Nullable MemoryBudget spilledFrom) {
        this.values = values;
        this.size = size;
        this.spilledFrom = spilledFrom;
    }

    /** Any number of results, as single values or tuples. The list has to be closed. */
    @SuppressWarnings("unchecked") // any value is an Object
    static ValueList of(Rows results, MemoryBudget budget) {
        SpillMap all = new SpillMap(budget);
        long size = 0;
        for (Object[] result; (result = results.next()) != null; size++) {
            Object value = result.length == 1 ? result[0] : Arrays.asList(result);
            all.put(null, value, RowFormat.sizeOf(value) + BYTES_PER_IDENTITY);
        }
        all.finish();
        ValueList list =
                new ValueList(() -> (Iterator<@Nullable Object>) all.get(null), size, all.hasSpilled() ? budget : null);
        list.held.add(all);
        return list;
    }

    /** Whether it is a list whose values are too many to be copied. */
    static boolean isLarge(@Nullable Object value) {
        return value instanceof ValueList many && (many.size > LARGE || many.spilledFrom != null);
    }

    /** What it counts for where it is remembered. An open file counts for much, so that few are. */
    long weight() {
        return spilledFrom != null ? 1 << 20 : size * 2 * BYTES_PER_IDENTITY;
    }

    Iterator<@Nullable Object> iterator() {
        return values.iterator();
    }

    private Stream<@Nullable Object> stream() {
        return StreamSupport.stream(values.spliterator(), false);
    }

    @Override
    public void close() {
        held.forEach(SpillMap::close);
        if (folded != null) {
            folded.close();
        }
    }

    ValueList folded(Folding folding) {
        if (folded == null) {
            folded = spilledFrom == null
                    ? new ValueList(stream().map(folding::apply).toList())
                    : new ValueList(() -> stream().map(folding::apply).iterator(), size, spilledFrom);
        }
        return folded;
    }

    /** The values of some candidates, or else the one value that this is. */
    public static List<@Nullable Object> valuesOf(@Nullable Object value) {
        return value instanceof ValueList many ? many.stream().toList() : Collections.singletonList(value);
    }

    /** Whether the comparison holds with some candidate; null if that depends on a null. */
    @Nullable
    Boolean any(@Nullable Object value, Comparison comparison) {
        if (comparison == Comparison.EQUAL && value != null && canHash(value)) {
            boolean found = requireNonNull(isMember).test(SqlComparator.identity(value));
            return (found || !hasNull) ? found : null;
        }
        if (value == null) {
            return size == 0 ? false : null;
        }
        boolean unknown = false;
        for (Object candidate : (comparison == Comparison.EQUAL || value instanceof List) ? values : extremes()) {
            Boolean result = comparison.test(value, candidate);
            if (result != null && result) {
                return true;
            }
            unknown |= result == null;
        }
        return unknown ? null : false;
    }

    /** The lowest, the highest and any null, which decide every comparison but equality. */
    private List<@Nullable Object> extremes() {
        if (extremes.isEmpty()) {
            stream().filter(Objects::nonNull).min(SqlComparator::compare).ifPresent(extremes::add);
            stream().filter(Objects::nonNull).max(SqlComparator::compare).ifPresent(extremes::add);
            stream().filter(Objects::isNull).limit(1).forEach(extremes::add);
        }
        return extremes;
    }

    private boolean canHash(Object value) {
        if (size < WORTH_HASHING || (value instanceof List<?> tuple && tuple.contains(null))) {
            return false;
        }
        if (isMember == null && spilledFrom == null) {
            Set<@Nullable Object> identities = new HashSet<>();
            listIdentities(identities::add);
            isMember = identities::contains;
        } else if (isMember == null) {
            SpillMap identities = new SpillMap(requireNonNull(spilledFrom));
            held.add(identities);
            listIdentities(identity -> identities.put(identity, null));
            isMember = identity -> identities.get(identity).hasNext();
        }
        return families.size() == 1 && families.contains(family(value));
    }

    private void listIdentities(Consumer<@Nullable Object> action) {
        for (Object candidate : values) {
            if (candidate == null) {
                hasNull = true;
            } else {
                action.accept(SqlComparator.identity(candidate));
                families.add(family(candidate));
            }
        }
    }

    /** A tuple with a null in it is a family of its own, since comparing with it may give unknown. */
    private static Class<?> family(Object value) {
        if (value instanceof List<?> tuple) {
            return tuple.contains(null) ? Void.class : List.class;
        }
        return value instanceof Number ? Number.class : value.getClass();
    }
}
