package dev.kindred.internal.hibernate.load;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Values;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.ElementOrigins;
import dev.kindred.internal.hibernate.session.StoredElement;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.collection.spi.PersistentIdentifierBag;
import org.jspecify.annotations.Nullable;

/** Puts a collection's stored elements in order, and into the form in which Hibernate takes them. */
public final class CollectionContents {
    private CollectionContents() {}

    static List<@Nullable Object> of(
            CollectionBinding binding,
            Key owner,
            PersistentCollection<?> collection,
            List<StoredElement> stored,
            Hydration hydration) {
        Attribute attribute = binding.attribute();
        Plural plural = binding.plural();
        boolean sorts = plural.shape() == Plural.Shape.LIST
                || plural.shape() == Plural.Shape.BAG
                || !plural.orderBy().isEmpty();
        List<StoredElement> items = sorts ? new ArrayList<>(stored) : stored;
        if (plural.shape() == Plural.Shape.LIST) {
            // Elements from before there was an order column come last.
            items.sort(Comparator.comparing(item -> item.key() instanceof Long position ? position : Long.MAX_VALUE));
        } else if (!plural.orderBy().isEmpty()) {
            items.sort(order(attribute, plural));
        } else if (plural.shape() == Plural.Shape.BAG && attribute.isKeptByTargets()) {
            items.sort(Comparator.comparingLong(CollectionContents::importedPosition));
        }
        List<@Nullable Object> state = new ArrayList<>(items.size());
        boolean embeds = attribute.value() instanceof ValueModel.Embedded
                && !attribute.value().any();
        List<@Nullable Object> elements = new ArrayList<>(embeds ? items.size() : 0);
        for (StoredElement item : items) {
            boolean dangling = attribute.target() != null && item.entity() == null;
            Object element = dangling ? null : hydration.value(attribute.value(), item.value());
            if (embeds) {
                hydration.injectParent(attribute.value(), element, collection.getOwner());
                elements.add(element);
            }
            if (plural.shape() == Plural.Shape.LIST) {
                while (item.key() instanceof Long position && state.size() < position) {
                    state.add(null);
                }
                state.add(element);
            } else if (element != null && plural.shape() == Plural.Shape.MAP) {
                List<Attribute> path = plural.keyAttribute();
                Object key = path.isEmpty()
                        ? hydration.value(requireNonNull(plural.key()), item.key())
                        : hydration.value(Attribute.last(path).value(), read(attribute, item, path));
                hydration.injectParent(plural.key(), key, collection.getOwner());
                state.add(new Object[] {key, element});
            } else if (element != null) {
                state.add(
                        collection instanceof PersistentIdentifierBag ? new Object[] {state.size(), element} : element);
            }
        }
        if (embeds) {
            new ElementOrigins(owner, binding.persister().getRole())
                    .record(
                            collection,
                            attribute.value(),
                            elements,
                            items.stream().map(StoredElement::value).toList());
        }
        return state;
    }

    /** The elements of a collection that its owner keeps, without their entities. */
    public static List<StoredElement> listed(Plural plural, @Nullable Object stored) {
        List<StoredElement> items = new ArrayList<>();
        for (Object element : Attribute.elementsOf(stored)) {
            items.add(
                    plural.hasEntries() && element instanceof EmbeddedEntity entry
                            ? new StoredElement(entry.get(Plural.ENTRY_KEY), entry.get(Plural.ENTRY_VALUE), null)
                            : new StoredElement((long) items.size(), element, null));
        }
        return items;
    }

    private static long importedPosition(StoredElement item) {
        return item.entity() != null && item.entity().get(Plural.IMPORTED_POSITION) instanceof Long position
                ? position
                : Long.MAX_VALUE;
    }

    /**
     * Adds to a list that is about to be stored the elements that a query left out when it was loaded. One that the
     * application has put in again, by its value in a set or by its key in a map, is left out no more.
     */
    public static List<@Nullable Object> withFilteredOut(
            Attribute attribute, List<@Nullable Object> list, List<StoredElement> filteredOut) {
        if (filteredOut.isEmpty()) {
            return list;
        }
        Plural plural = requireNonNull(attribute.plural());
        if (plural.shape() == Plural.Shape.SET || plural.shape() == Plural.Shape.MAP) {
            Set<@Nullable Object> present = new HashSet<>();
            list.forEach(held -> present.add(
                    plural.hasEntries() && held instanceof EmbeddedEntity entry ? entry.get(Plural.ENTRY_KEY) : held));
            filteredOut.removeIf(item -> present.contains(plural.hasEntries() ? item.key() : item.value()));
        }
        List<@Nullable Object> displaced = new ArrayList<>();
        for (StoredElement item : filteredOut) {
            if (plural.shape() == Plural.Shape.LIST && item.key() instanceof Long position) {
                list.addAll(Collections.nCopies(Math.max(0, position.intValue() + 1 - list.size()), null));
                if (list.get(position.intValue()) == null) {
                    list.set(position.intValue(), item.value());
                    continue;
                }
            }
            if (item.value() != null) {
                displaced.add(plural.hasEntries() ? Plural.entry(attribute, item.key(), item.value()) : item.value());
            }
        }
        list.addAll(displaced);
        return list;
    }

    private static Comparator<StoredElement> order(Attribute attribute, Plural plural) {
        return plural.orderBy().stream()
                .map(term -> {
                    ValueModel sorted = term.path().isEmpty()
                            ? attribute.value()
                            : Attribute.last(term.path()).value();
                    Collation collation =
                            sorted instanceof ValueModel.Basic basic ? basic.collation() : Collation.BINARY;
                    Comparator<StoredElement> ascending = (a, b) -> Values.compare(
                            collation.apply(read(attribute, a, term.path())),
                            collation.apply(read(attribute, b, term.path())));
                    return term.descending() ? ascending.reversed() : ascending;
                })
                .reduce(Comparator::thenComparing)
                .orElseThrow();
    }

    private static @Nullable Object read(Attribute collection, StoredElement item, List<Attribute> path) {
        ClassModel target = collection.target();
        if (target != null) {
            return item.entity() == null ? null : Attribute.read(path, target.kind(), item.entity(), item.entity());
        }
        Object value = item.value();
        for (Attribute step : path) {
            value = value instanceof EmbeddedEntity embedded ? embedded.get(requireNonNull(step.property())) : null;
        }
        return value;
    }
}
