package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import java.util.List;
import org.hibernate.annotations.TenantId;

/** Finds the attribute that has {@code @TenantId}. Its filter is not compiled: the unit of work keeps to the tenant instead. */
public final class TenantColumns {
    /** The filter that Hibernate enables in each session but the root tenant's. */
    public static final String FILTER = "_tenantId";

    public static final String PARAMETER = "tenantId";

    private TenantColumns() {}

    static void read(KindModel kind, BootMapping boot, ColumnTable columns) {
        for (ClassModel type : kind.classes()) {
            for (List<Attribute> path : columns.leaves(type)) {

                if (!path.equals(kind.tenantPath())
                        && boot.annotations(type, path).has(TenantId.class)) {
                    if (type.superclass() != null
                            || !kind.tenantPath().isEmpty()
                            || Attribute.dottedProperty(path) == null
                            || !(Attribute.last(path).value() instanceof ValueModel.Basic)) {
                        throw new BootException(
                                "%s.%s cannot be a @TenantId. Put that on one basic attribute of %s, which is not its whole id."
                                        .formatted(type, Attribute.last(path), kind.root()));
                    }
                    kind.tenantPath().addAll(path);
                }
            }
        }
    }
}
