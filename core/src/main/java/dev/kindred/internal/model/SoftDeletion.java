package dev.kindred.internal.model;

import dev.kindred.datastore.Entity;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the entities of a kind are marked as deleted.
 *
 * @param flag the attribute that holds the mark. No class has it, and what it reads as when missing means "present"
 * @param mark gives its value for an entity that is deleted now
 */
public record SoftDeletion(Attribute flag, Supplier<Object> mark) {
    /** The flag's value in an entity that is not deleted. */
    public @Nullable Object present() {
        return ((ValueModel.Basic) flag.value()).whenMissing();
    }

    public boolean isDeleted(Entity entity) {
        return !Objects.equals(present(), flag.valueIn(entity, flag.storedName(), entity.key()));
    }

    public Entity deleted(Entity entity) {
        return PropertyPaths.with(entity, List.of(flag), mark.get());
    }
}
