package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.TableMapping;
import dev.kindred.internal.rules.StoredNames;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.hibernate.boot.Metadata;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.SingleTableSubclass;

/** Reads the table and the discriminator of each entity class, as the naming strategies have left them. */
public final class TableNames {
    private TableNames() {}

    /** With the names that the classes declare. */
    public static List<TableMapping> of(Metadata metadata) {
        return metadata.getEntityBindings().stream()
                .map(entity -> new TableMapping(
                        BootMapping.declaredNames(entity),
                        entity.getRootClass().getJpaEntityName(),
                        entity.getMappedClass(),
                        rowsOf(entity)))
                .sorted(Comparator.comparing(TableMapping::name))
                .toList();
    }

    static TableMapping.RowSource rowsOf(PersistentClass entity) {
        org.hibernate.mapping.Table table = entity.getTable();
        return new TableMapping.RowSource(
                table.isAbstractUnionTable()
                        ? ""
                        : folded(table.getQualifiedTableName().render()),
                !(entity instanceof SingleTableSubclass),
                entity.getDiscriminator() == null ? null : entity.getDiscriminatorValue());
    }

    /** SQL tells names apart neither by case nor by quotes. */
    static String folded(String name) {
        return StoredNames.unquoted(name).toLowerCase(Locale.ROOT);
    }
}
