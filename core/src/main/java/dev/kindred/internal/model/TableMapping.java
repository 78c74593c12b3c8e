package dev.kindred.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an entity class would have in SQL. They say which class it is, whatever it is called.
 *
 * @param names any former entity names, oldest first, and then the present one
 * @param root the entity name of its hierarchy's root
 */
public record TableMapping(List<String> names, String root, Class<?> javaType, RowSource rows) {
    /**
     * @param table in lower case; empty for an abstract class whose subclasses each have a table
     * @param ownsTable false for a subclass in its superclass's table
     */
    public record RowSource(
            String table, boolean ownsTable, @Nullable String discriminator) {
        public boolean areSame(RowSource other) {
            return (ownsTable && other.ownsTable) ? table.equals(other.table) : shareDiscriminator(other);
        }

        public boolean shareDiscriminator(RowSource other) {
            return table.equals(other.table) && discriminator != null && discriminator.equals(other.discriminator);
        }

        @Override
        public String toString() {
            return ownsTable
                    ? "the table " + table
                    : "the rows of " + table + " with the discriminator " + discriminator;
        }
    }

    public String name() {
        return names.get(names.size() - 1);
    }

    public String storedName() {
        return names.get(0);
    }

    public boolean isRoot() {
        return root.equals(name());
    }
}
