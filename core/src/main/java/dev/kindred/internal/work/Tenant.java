package dev.kindred.internal.work;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import jakarta.persistence.PersistenceException;
import org.jspecify.annotations.Nullable;

/**
 * One tenant's share of a store. All that a session reads and writes passes through a {@link TenantTransaction}, which asks
 * this how to translate it, so no layer above needs to know of tenants, and none can forget them.
 */
public sealed interface Tenant permits NamespaceTenant, ColumnTenant {
    /** Where the store has what the tenant knows by this key; null if that is not the tenant's to reach. */
    @Nullable
    Key stored(Key key);

    Query stored(Query query);

    Entity stored(Entity entity);

    Key shown(Key stored);

    /** Null for another tenant's. */
    @Nullable
    Entity shown(Entity stored);

    default Key require(Key key) {
        Key stored = stored(key);
        if (stored == null) {
            throw new PersistenceException(
                    key + " lies in the namespace of another tenant. Open a session for that tenant.");
        }
        return stored;
    }
}
