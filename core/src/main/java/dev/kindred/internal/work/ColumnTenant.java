package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Values;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.PersistenceException;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A tenant whose entities have its identifier in their {@linkplain KindModel#tenantPath tenant attribute}. Kinds without one are shared.
 *
 * @param identifier gives null while the session may see every tenant
 */
public record ColumnTenant(Map<String, KindModel> kinds, Supplier<@Nullable Object> identifier) implements Tenant {
    /** What the tenant attribute of a kind has to hold; null if anything will do. */
    private @Nullable Object wanted(@Nullable KindModel kind) {
        Object tenant = kind == null || kind.tenantPath().isEmpty() ? null : identifier.get();
        return tenant == null
                ? null
                : ((ValueModel.Basic) Attribute.last(requireNonNull(kind).tenantPath())
                                .value())
                        .codec()
                        .toStored()
                        .apply(tenant);
    }

    @Override
    public Key stored(Key key) {
        return key;
    }

    @Override
    public Query stored(Query query) {
        KindModel kind = query.kind() == null ? null : kinds.get(query.kind());
        Object wanted = wanted(kind);
        return wanted == null
                ? query
                : query.where(Filter.eq(
                        requireNonNull(
                                Attribute.dottedProperty(requireNonNull(kind).tenantPath())),
                        wanted));
    }

    @Override
    public Entity stored(Entity entity) {
        if (shown(entity) == null) {
            throw new PersistenceException(
                    "%s would not belong to the session's tenant, %s. Give it that tenant, or write it in a session of the root tenant."
                            .formatted(entity.key(), identifier.get()));
        }
        return entity;
    }

    @Override
    public Key shown(Key stored) {
        return stored;
    }

    @Override
    public @Nullable Entity shown(Entity stored) {
        KindModel kind = kinds.get(stored.key().kind());
        Object wanted = wanted(kind);
        return wanted == null
                        || Values.compare(
                                        wanted,
                                        Attribute.read(requireNonNull(kind).tenantPath(), kind, stored, stored))
                                == 0
                ? stored
                : null;
    }
}
