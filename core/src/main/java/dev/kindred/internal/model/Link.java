package dev.kindred.internal.model;

import java.util.Set;

/** Where an attribute's value is kept. */
public sealed interface Link {
    /** In a property of the entity or embeddable. A collection is a list; see {@link Plural#hasEntries} for maps. */
    record ByProperty(String name) implements Link {}

    /** In the entity's key: a simple id. */
    record ById() implements Link {}

    /** In the entity's key: its owner. */
    record Parent() implements Link {}

    /**
     * In every property of the entity that no attribute has: an {@code @Expando} map.
     *
     * @param declared the names that attributes have or had
     */
    record Rest(Set<String> declared) implements Link {
        public boolean holds(String property) {
            return !declared.contains(property) && !property.startsWith("$");
        }
    }

    /**
     * Nowhere: a formula gives it, or the id of the entity that it leads to.
     *
     * @param sql with Hibernate's mark before each of the entity's own columns
     */
    record Computed(String sql) implements Link {}

    /** In the targets' keys: they are this entity's children. */
    record Children() implements Link {}

    /** In the targets: those whose property at a dotted path holds a reference to this entity. */
    record Referrers(String path) implements Link {}
}
