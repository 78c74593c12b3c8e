package dev.kindred.internal.hibernate.write;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the elements that are to be written with stored ones, each at most once. The caller runs its steps from the
 * surest to the least sure, and a step sees only what the earlier ones have left. All take linear time.
 */
final class ElementMatcher {
    private static final int NONE = -1;

    private final List<?> stored;
    private final List<List<?>> storedValues;
    private final List<List<?>> writtenValues;
    private final ValueModel model;
    private final int[] partners;
    private final BitSet taken = new BitSet();
    private List<@Nullable Object> origins;

    ElementMatcher(ValueModel model, List<?> stored, List<?> written) {
        this.model = model;
        this.stored = stored;
        this.storedValues = stored.stream()
                .<List<?>>map(element -> knownValues(model, element))
                .toList();
        this.writtenValues = written.stream()
                .<List<?>>map(element -> knownValues(model, element))
                .toList();
        this.origins = Collections.nCopies(written.size(), null);
        this.partners = new int[written.size()];
        Arrays.fill(partners, NONE);
    }

    /** What the element at a position stands for; null if it is new. One from another collection brings its own. */
    @Nullable
    Object storedFor(int position) {
        return partners[position] == NONE ? origins.get(position) : stored.get(partners[position]);
    }

    /** @param loadedFrom for each written element, what its instance was loaded from, which may have changed since */
    void matchOrigins(List<@Nullable Object> loadedFrom) {
        origins = loadedFrom;
        matchBy(stored::get, loadedFrom::get, false);
        matchBy(
                storedValues::get,
                i -> loadedFrom.get(i) == null ? null : knownValues(model, loadedFrom.get(i)),
                false);
    }

    /** Pairs those that agree in all that the class knows. */
    void matchEqual() {
        matchBy(storedValues::get, i -> origins.get(i) == null ? writtenValues.get(i) : null, false);
    }

    /** Pairs the positions that another matcher has paired. */
    void matchAs(ElementMatcher other) {
        for (int i = 0; i < partners.length; i++) {
            if (isOpen(i) && other.partners[i] != NONE && !taken.get(other.partners[i])) {
                pair(i, other.partners[i]);
            }
        }
    }

    /**
     * Pairs an edited copy with its original: the only element with the same texts and references. Failing that, in an
     * ordered list where nothing was added, removed or moved, it is the element at its position, if the two are alike.
     */
    void matchEdited(IntPredicate mayBeCopy, boolean ordered) {
        matchBy(
                i -> identifying(storedValues.get(i)),
                i -> isOpen(i) && mayBeCopy.test(i) ? identifying(writtenValues.get(i)) : null,
                true);
        if (ordered
                && partners.length == stored.size()
                && IntStream.range(0, partners.length).allMatch(i -> partners[i] == NONE || partners[i] == i)) {
            IntStream.range(0, partners.length)
                    .filter(i -> isOpen(i) && mayBeCopy.test(i) && areAlike(storedValues.get(i), writtenValues.get(i)))
                    .forEach(i -> pair(i, i));
        }
    }

    /** Whether one value alone differs, and it is not the only one that says which element this is. */
    private static boolean areAlike(List<?> one, List<?> other) {
        List<?> shared = IntStream.range(0, one.size())
                .filter(i -> Objects.equals(one.get(i), other.get(i)))
                .mapToObj(one::get)
                .toList();
        return shared.size() == one.size() - 1 && (identifying(shared) != null || identifying(one) == null);
    }

    /** Amounts and times are what an edit changes; names and references say which element it is. */
    private static @Nullable List<?> identifying(List<?> values) {
        List<@Nullable Object> identifying = new ArrayList<>(values);
        identifying.replaceAll(
                value -> value instanceof String || value instanceof Key || value instanceof UUID ? value : null);
        return identifying.stream().allMatch(Objects::isNull) ? null : identifying;
    }

    /**
     * Pairs elements with equal keys, in their order. Where one side has more of them, those at one position go first.
     * A null key takes an element out.
     */
    private void matchBy(
            IntFunction<@Nullable Object> storedKey, IntFunction<@Nullable Object> writtenKey, boolean onlyIfUnique) {
        Map<Object, List<Integer>> candidates = group(stored.size(), i -> taken.get(i) ? null : storedKey.apply(i));
        group(partners.length, i -> partners[i] == NONE ? writtenKey.apply(i) : null)
                .forEach((key, positions) -> {
                    Set<Integer> free = new LinkedHashSet<>(candidates.getOrDefault(key, List.of()));
                    if (onlyIfUnique && (free.size() > 1 || positions.size() > 1)) {
                        return;
                    }
                    if (free.size() != positions.size()) {
                        positions.stream().filter(free::remove).forEach(i -> pair(i, i));
                    }
                    Iterator<Integer> rest = free.iterator();
                    for (int i : positions) {
                        if (partners[i] == NONE && rest.hasNext()) {
                            pair(i, rest.next());
                        }
                    }
                });
    }

    private static Map<Object, List<Integer>> group(int size, IntFunction<@Nullable Object> keyAt) {
        Map<Object, List<Integer>> groups = new HashMap<>();
        for (int i = 0; i < size; i++) {
            Object key = keyAt.apply(i);
            if (key != null) {
                groups.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(i);
            }
        }
        return groups;
    }

    private boolean isOpen(int position) {
        return partners[position] == NONE && origins.get(position) == null;
    }

    private void pair(int position, int storedPosition) {
        partners[position] = storedPosition;
        taken.set(storedPosition);
    }

    /** The values that the class has attributes for, those of nested embeddables included, as a load would give them. */
    static List<?> knownValues(ValueModel model, @Nullable Object element) {
        List<@Nullable Object> values = new ArrayList<>();
        addKnown(model, element, values);
        return values;
    }

    private static void addKnown(ValueModel model, @Nullable Object value, List<@Nullable Object> values) {
        if (model instanceof ValueModel.Embedded type) {
            for (Attribute part : type.attributes()) {
                String property = part.property();
                addKnown(
                        part.value(),
                        property != null && value instanceof EmbeddedEntity embedded
                                ? part.valueIn(embedded, property, null)
                                : null,
                        values);
            }
        } else {
            values.add(value == null && model instanceof ValueModel.Basic basic ? basic.fallback() : value);
        }
    }
}
