package dev.kindred.datastore.internal.collect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * For collections that start as the empty ones of {@link Collections}, and are made only before their first addition. A transaction
 * has dozens, and making them all would take a fifth of the time of a find.
 */
@SuppressWarnings("ReferenceEquality")
public final class Mutable {
    private Mutable() {}

    public static <K, V extends @Nullable Object> Map<K, V> map(Map<K, V> map) {
        return map == Collections.<K, V>emptyMap() ? new LinkedHashMap<>() : map;
    }

    public static <T> Set<T> set(Set<T> set) {
        return set == Collections.<T>emptySet() ? new LinkedHashSet<>() : set;
    }

    public static <T> List<T> list(List<T> list) {
        return list == Collections.<T>emptyList() ? new ArrayList<>() : list;
    }
}
