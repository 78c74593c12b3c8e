package dev.kindred.datastore.internal.collect;

import java.util.EnumSet;
import java.util.Optional;

/** Looks up the constant that a setting names. */
public final class Enums {
    private Enums() {}

    /** In any letter case. */
    public static <E extends Enum<E>> Optional<E> named(Class<E> type, String name) {
        return EnumSet.allOf(type).stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst();
    }
}
