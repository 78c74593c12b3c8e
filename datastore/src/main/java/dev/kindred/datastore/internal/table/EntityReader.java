package dev.kindred.datastore.internal.table;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the entities of one namespace by their references. */
public record EntityReader(Operations operations, String namespace) {
    public EntityReader(Operations operations) {
        this(operations, "");
    }

    /** The whole keys. One that is left out has no entity; one that is there may have none. */
    Collection<Key> locate(Collection<Key> references, boolean located) {
        Collection<Key> keys = namespace.isEmpty()
                ? references
                : references.stream().map(this::inNamespace).toList();
        return located ? operations.locateAll(keys).values() : keys;
    }

    Key inNamespace(Key reference) {
        return namespace.isEmpty() ? reference : reference.inNamespace(namespace);
    }

    Collection<Entity> getAll(Collection<Key> references, boolean located) {
        return operations.getAll(locate(references, located)).values();
    }

    @Nullable
    Entity get(Key reference, boolean located) {
        return getAll(List.of(reference), located).stream().findFirst().orElse(null);
    }
}
