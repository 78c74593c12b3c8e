package dev.kindred.internal.hibernate.load;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.internal.fragment.CollectionSql;
import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.StoredElement;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies a collection's restrictions, filters and SQL order to its stored elements. */
public record RestrictedElements(SessionFragments fragments, Key owner) {
    /** Those that pass the conditions under true, and the others under false. */
    public Map<Boolean, List<StoredElement>> split(RowConditions conditions, List<StoredElement> items) {
        Predicate<Object[]> test = fragments.test(conditions);
        return items.stream().collect(Collectors.partitioningBy(item -> item.value() == null || test.test(row(item))));
    }

    private Object[] row(StoredElement item) {
        return FragmentRow.values(item.entity(), owner, untagged(item.value()), untagged(item.key()));
    }

    private static @Nullable Object untagged(@Nullable Object value) {
        return value instanceof Tagged tagged ? tagged.value() : value;
    }

    List<StoredElement> sorted(List<CollectionSql.SortKey> order, List<StoredElement> items) {
        record Keyed(StoredElement item, Object[] keys) {}
        Comparator<Keyed> comparator = Comparator.comparingInt(unused -> 0);
        for (int i = 0; i < order.size(); i++) {
            int index = i;
            Comparator<Object> ascending = SqlComparator::compare;
            Comparator<Object> present = order.get(i).descending() ? ascending.reversed() : ascending;
            comparator = comparator.thenComparing(
                    keyed -> keyed.keys()[index],
                    order.get(i).nullsFirst() ? Comparator.nullsFirst(present) : Comparator.nullsLast(present));
        }
        return items.stream()
                .map(item -> new Keyed(
                        item,
                        order.stream()
                                .map(term -> fragments.value(term.key(), row(item)))
                                .toArray()))
                .sorted(comparator)
                .map(Keyed::item)
                .toList();
    }
}
