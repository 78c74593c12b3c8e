package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.DeleteRules;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The positions that deleted entities leave in lists, and the moving up of the elements after them. */
final class ListGaps {
    private final Map<StoredList, NavigableSet<Long>> gaps = new LinkedHashMap<>();

    /** @param holder the entity that has the list, as its elements know it */
    private record StoredList(String kind, DeleteRules.ListPosition position, Key holder) {
        Query elements() {
            String link = position.list();
            return link == null
                    ? Query.kind(kind).childrenOf(holder)
                    : Query.kind(kind).inNamespace(holder.namespace()).where(Filter.eq(link, holder));
        }
    }

    void add(Entity deleted, DeleteRules.ListPosition position) {
        String link = position.list();
        Object holder = link == null
                ? deleted.key().parent()
                : PropertyValues.all(deleted, link, null).get(0);
        if (holder instanceof Key key && deleted.get(position.property()) instanceof Long place) {
            gaps.computeIfAbsent(new StoredList(deleted.key().kind(), position, key), unused -> new TreeSet<>())
                    .add(place);
        }
    }

    /** Gives each element that moves to {@code put}. A position that the transaction has filled again is no gap. */
    void close(BiConsumer<Query, Consumer<Entity>> forEachResult, Consumer<Entity> put) {
        gaps.forEach((list, vacant) -> {
            String property = list.position.property();
            long first = vacant.first();
            List<Entity> later = new ArrayList<>();
            forEachResult.accept(list.elements(), element -> {
                if (element.get(property) instanceof Long place && place >= first) {
                    vacant.remove(place);
                    later.add(element);
                }
            });
            long[] sorted = vacant.stream().mapToLong(Long::longValue).toArray();
            for (Entity element : later) {
                long place = element.require(property, Long.class);
                int gapsBefore = -Arrays.binarySearch(sorted, place) - 1;
                if (gapsBefore > 0) {
                    put.accept(element.with(property, place - gapsBefore));
                }
            }
        });
        gaps.clear();
    }
}
