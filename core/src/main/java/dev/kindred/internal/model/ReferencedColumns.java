package dev.kindred.internal.model;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableRow;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a foreign key's target, where the referrers keep a copy of them for a {@link Lookup}. As a database would, it
 * keeps them from changing while there are referrers.
 *
 * @param table the targets, with just those columns
 * @param property the referrers' dotted property; null where the target is their owner
 */
public record ReferencedColumns(
        EntityTable table, KindModel referrers, @Nullable String property) {

    public void requireKept(KindModel kind, Entity before, Entity after, EntityReader reader) {
        if (Arrays.equals(table.valuesOf(new TableRow(reader, before)), table.valuesOf(new TableRow(reader, after)))) {
            return;
        }
        Query all = Query.kind(referrers.name()).keysOnly();
        Query query = property == null
                ? all.under(after.key())
                : all.where(Filter.eq(property, kind.referenceTo(after.key())));
        // A query under a key may find the entity itself.
        for (Entity referrer : reader.operations().list(query.limit(2))) {
            if (property != null || !referrer.key().equals(after.key())) {
                throw new ConstraintException(
                        ConstraintException.Rule.REFERENCE,
                        after.key(),
                        "%s refers to %s by values that would change. Clear or move the reference first."
                                .formatted(referrer.key(), after.key()));
            }
        }
    }
}
