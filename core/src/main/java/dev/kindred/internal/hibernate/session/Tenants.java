package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.TenantColumns;
import dev.kindred.internal.work.ColumnTenant;
import dev.kindred.internal.work.NamespaceTenant;
import dev.kindred.internal.work.Tenancy;
import java.util.Map;
import java.util.Objects;
import org.hibernate.Filter;
import org.hibernate.HibernateException;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Finds out whose data a session may reach. */
public final class Tenants {
    /** The setting that gives each tenant a namespace. */
    public static final String SETTING = "kindred.tenants";

    private Tenants() {}

    public static boolean areNamespaces(Map<String, Object> settings) {
        return settings.get(SETTING) != null
                && "namespace".equalsIgnoreCase(settings.get(SETTING).toString().strip());
    }

    static Tenancy of(SharedSessionContractImplementor session, Unit unit) {
        boolean byColumn = session.getFactory().getDefinedFilterNames().contains(TenantColumns.FILTER);
        if (!byColumn && !unit.hasTenantNamespaces()) {
            return Tenancy.NONE;
        }
        return new Tenancy(
                unit.hasTenantNamespaces() ? namespaceOf(session.getTenantIdentifier()) : null,
                !byColumn
                        ? null
                        : new ColumnTenant(unit.mapping().kinds(), () -> {
                            Filter filter = session.getLoadQueryInfluencers().getEnabledFilter(TenantColumns.FILTER);
                            return filter == null ? null : filter.getParameterValue(TenantColumns.PARAMETER);
                        }));
    }

    /** A transaction keeps to the tenant of the session that it belongs to. */
    static void requireSame(
            SharedSessionContractImplementor sharing, SharedSessionContractImplementor owner, Tenancy tenancy) {
        if (!tenancy.equals(Tenancy.NONE)
                && !Objects.equals(sharing.getTenantIdentifierValue(), owner.getTenantIdentifierValue())) {
            throw new HibernateException(
                    "A session of tenant %s cannot share the transaction of tenant %s. Open it without connection()."
                            .formatted(sharing.getTenantIdentifier(), owner.getTenantIdentifier()));
        }
    }

    private static NamespaceTenant namespaceOf(@Nullable String tenant) {
        if (tenant == null) {
            throw new HibernateException(
                    "The unit has " + SETTING
                            + "=namespace, but the session has no tenant. Give the unit a CurrentTenantIdentifierResolver, or open the session with a tenant identifier.");
        }
        return new NamespaceTenant(tenant);
    }

    /** The stored key for a call that has no session, and goes by the tenant that the unit's resolver gives. */
    public static @Nullable Key ofCurrentTenant(Key key, SessionFactoryImplementor factory) {
        if (!Unit.of(factory).hasTenantNamespaces()) {
            return key;
        }
        CurrentTenantIdentifierResolver<Object> resolver = factory.getCurrentTenantIdentifierResolver();
        Object tenant = resolver == null ? null : resolver.resolveCurrentTenantIdentifier();
        return tenant == null
                ? null
                : namespaceOf(factory.getTenantIdentifierJavaType().toString(tenant))
                        .stored(key);
    }
}
