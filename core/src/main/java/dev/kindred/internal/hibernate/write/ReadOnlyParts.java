package dev.kindred.internal.hibernate.write;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ReadOnlyElementColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the parts of a collection's embeddables that are not insertable the values that a table would have. */
final class ReadOnlyParts {
    private ReadOnlyParts() {}

    /** A part that no other column fills is null, unless a stored element has the value, or the row is being updated. */
    static List<@Nullable Object> fill(
            CollectionBinding binding,
            ReadOnlyElementColumn mirror,
            Key owner,
            List<@Nullable Object> list,
            List<?> before) {
        Plural plural = binding.plural();
        Set<@Nullable Object> values = new HashSet<>();
        Set<@Nullable Object> keys = new HashSet<>();
        for (int i = 0; i < before.size(); i++) {
            ReadOnlyElementColumn.Row row = row(binding, owner, before.get(i), i);
            values.add(PropertyPaths.held(row.element(), mirror.path()));
            keys.add(row.key());
        }
        boolean updatable = Attribute.last(mirror.path()).is(Attribute.Trait.UPDATABLE)
                && (plural.shape() == Plural.Shape.LIST || plural.hasEntries());
        Function<ReadOnlyElementColumn.Row, @Nullable Object> source = mirror.value();

        List<@Nullable Object> filled = new ArrayList<>(list.size());
        for (Object item : list) {
            ReadOnlyElementColumn.Row row = row(binding, owner, item, filled.size());
            Object given = PropertyPaths.held(row.element(), mirror.path());
            if (row.element() == null
                    || (source == null && (values.contains(given) || (updatable && keys.contains(row.key()))))) {
                filled.add(item);
            } else {
                Object element =
                        PropertyPaths.within(row.element(), mirror.path(), source == null ? null : source.apply(row));
                filled.add(plural.hasEntries() ? Plural.entry(binding.attribute(), row.key(), element) : element);
            }
        }
        return filled;
    }

    private static ReadOnlyElementColumn.Row row(
            CollectionBinding binding, Key owner, @Nullable Object item, long position) {
        return binding.plural().hasEntries() && item instanceof EmbeddedEntity entry
                ? new ReadOnlyElementColumn.Row(owner, entry.get(Plural.ENTRY_KEY), entry.get(Plural.ENTRY_VALUE))
                : new ReadOnlyElementColumn.Row(owner, position + binding.firstPosition(), item);
    }
}
