package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Tagged;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The names that a kind's renamed properties have had. The catalog, the indexes and the engine know a property by its
 * current name; any of its other names leads there.
 */
public final class PropertyAliases {
    static final PropertyAliases NONE = new PropertyAliases(Map.of());

    /** By a property's current dotted name, every name that its last part has had, oldest first. */
    private final NavigableMap<String, List<String>> names;

    /** By a name of any age under its current parent, the current name of the last part. */
    private final Map<String, String> aliases = new HashMap<>();

    /** The embedded entities that hold a renamed property at some depth, each with a dot after it. */
    private final Set<String> holders = new HashSet<>();

    PropertyAliases(Map<String, List<String>> names) {
        this.names = new TreeMap<>(names);
        names.forEach((path, all) -> {
            all.forEach(name -> aliases.put(parentOf(path) + name, lastOf(path)));
            for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
                holders.add(path.substring(0, dot + 1));
            }
        });
    }

    /** All before the last part of a dotted name, with its dot. */
    static String parentOf(String path) {
        return path.substring(0, path.lastIndexOf('.') + 1);
    }

    static String lastOf(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /** A dotted name once {@code from}, which may be above it, is called {@code to}. */
    static String moved(String path, String from, String to) {
        return isWithin(path, from) ? to + path.substring(from.length()) : path;
    }

    static boolean isWithin(String path, String top) {
        return path.startsWith(top) && (path.length() == top.length() || path.charAt(top.length()) == '.');
    }

    public boolean isEmpty() {
        return names.isEmpty();
    }

    Map<String, List<String>> names() {
        return names;
    }

    /** These names, and that one property is now called as another. */
    PropertyAliases plus(String from, String to) {
        Map<String, List<String>> next = new TreeMap<>(names);
        next.putIfAbsent(from, List.of(lastOf(from)));
        for (String path : List.copyOf(next.keySet())) {
            if (isWithin(path, from)) {
                String target = moved(path, from, to);
                Set<String> all = new LinkedHashSet<>(requireNonNull(next.remove(path)));
                all.addAll(next.getOrDefault(target, List.of(lastOf(target))));
                next.put(target, List.copyOf(all));
            }
        }
        return new PropertyAliases(next);
    }

    /** The current form of a dotted name. */
    public String current(String path) {
        return isEmpty() ? path : new NameMapping(Map.of()).of("", path);
    }

    /** What was read, under the current names. Of two values that have come to share a name, the newer name's counts. */
    public Entity asRead(Entity stored) {
        return isEmpty() ? stored : new NameMapping(Map.of()).of(stored, Use.READ);
    }

    /** What is to be written, under the current names. It may not have two names of one property. */
    public Entity asWritten(Entity given) {
        return isEmpty() ? given : new NameMapping(Map.of()).of(given, Use.WRITE);
    }

    /**
     * What goes into a body. That has numbers for the entity's own names, but text for those in embedded entities. The
     * text stays the first name, so that a process which has not heard of the new one reads the value too.
     */
    public Entity asStored(Entity current) {
        if (holders.isEmpty()) {
            return current;
        }
        Map<String, String> first = new HashMap<>();
        names.forEach((path, all) -> first.put(path, all.get(0)));
        return new NameMapping(first).of(current, Use.STORE);
    }

    /** The names as a program spells them that uses the given ones; null if those are all current. */
    @Nullable
    NameMapping mappingOf(Collection<String> used) {
        Map<String, String> chosen = new HashMap<>();
        for (String path : isEmpty() ? List.<String>of() : used) {
            for (String part = path; !part.isEmpty(); part = part.substring(0, Math.max(0, part.lastIndexOf('.')))) {
                String current = current(part);
                if (!lastOf(current).equals(lastOf(part))) {
                    chosen.put(current, lastOf(part));
                }
            }
        }
        return chosen.isEmpty() ? null : new NameMapping(chosen);
    }

    private enum Use {
        READ,
        WRITE,
        STORE
    }

    /** One choice of a name for each renamed property. */
    final class NameMapping {
        /** By its current dotted name, the last part of each property that does not go by its current one. */
        private final Map<String, String> chosen;

        private NameMapping(Map<String, String> chosen) {
            this.chosen = chosen;
        }

        String of(String path) {
            return of("", path);
        }

        private String of(String parent, String path) {
            int dot = path.indexOf('.');
            String first = dot < 0 ? path : path.substring(0, dot);
            String current = aliases.getOrDefault(parent.isEmpty() ? first : parent + first, first);
            String mapped = chosen.isEmpty() ? current : chosen.getOrDefault(parent + current, current);
            return dot < 0 ? mapped : mapped + "." + of(parent + current + ".", path.substring(dot + 1));
        }

        Entity of(Entity entity) {
            return of(entity, Use.READ);
        }

        private Entity of(Entity entity, Use use) {
            Entity.Builder builder = Entity.builder(entity.key());
            return copy(entity, "", use, builder) ? builder.build().withVersion(entity.version()) : entity;
        }

        /** Fills the builder and says so, unless nothing would change. */
        private boolean copy(PropertyContainer from, String parent, Use use, PropertyContainer.Builder<?> into) {
            if (from.properties().keySet().stream().noneMatch(name -> mayChange(parent, name))) {
                return false;
            }
            Map<String, String> sources = new HashMap<>();
            from.properties().forEach((name, value) -> {
                String mapped = use == Use.STORE && parent.isEmpty() ? name : of(parent, name);
                String other = sources.get(mapped);
                if (other != null && use == Use.WRITE) {
                    throw new IllegalArgumentException(
                            "'%s%s' and '%s%s' are two names of one property, which was renamed. Set only one of them."
                                    .formatted(parent, other, parent, name));
                }
                if (other == null
                        || (value != null && (from.get(other) == null || age(parent, name) < age(parent, other)))) {
                    sources.put(mapped, name);
                    String inside = holders.isEmpty() ? "" : current(parent + name) + ".";
                    into.set(
                            mapped, holders.contains(inside) ? inner(value, inside, use) : value, from.isIndexed(name));
                }
            });
            return true;
        }

        private boolean mayChange(String parent, String name) {
            return !of(parent, name).equals(name)
                    || (!holders.isEmpty() && holders.contains(current(parent + name) + "."));
        }

        private int age(String parent, String name) {
            String current = current(parent + name);
            List<String> all = names.getOrDefault(current, List.of());
            return lastOf(current).equals(name) ? 0 : all.size() - all.indexOf(name);
        }

        private @Nullable Object inner(@Nullable Object value, String parent, Use use) {
            if (value instanceof List<?> list) {
                return list.stream().map(element -> inner(element, parent, use)).toList();
            }
            if (value instanceof Tagged tagged) {
                return new Tagged(tagged.meaning(), inner(tagged.value(), parent, use), tagged.indexed());
            }
            if (value instanceof EmbeddedEntity embedded) {
                EmbeddedEntity.Builder builder = EmbeddedEntity.builder().key(embedded.key());
                return copy(embedded, parent, use, builder) ? builder.build() : embedded;
            }
            return value;
        }
    }
}
