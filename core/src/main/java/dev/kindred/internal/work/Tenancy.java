package dev.kindred.internal.work;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import org.jspecify.annotations.Nullable;

/** The ways in which one session is kept to its tenant. A unit may have both, or neither. */
public record Tenancy(
        @Nullable NamespaceTenant byNamespace, @Nullable ColumnTenant byColumn) {
    public static final Tenancy NONE = new Tenancy(null, null);

    /** The key under which the store and its native API know an entity. */
    public Key stored(Key key) {
        return byNamespace == null ? key : byNamespace.require(key);
    }

    public Key shown(Key stored) {
        return byNamespace == null ? stored : byNamespace.shown(stored);
    }

    public Operations view(Operations all) {
        Operations inNamespace = byNamespace == null ? all : new TenantOperations(all, byNamespace);
        return byColumn == null ? inNamespace : new TenantOperations(inNamespace, byColumn);
    }
}
