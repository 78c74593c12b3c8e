package dev.kindred.internal.evolution;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import java.util.List;

/** Fills in the values that follow from others, for the entities that were stored before a class had them. */
final class Backfill {
    private Backfill() {}

    /** @param written those of the derived properties that were written for themselves until now */
    static void run(StoredData data, KindModel kind, List<String> written) {
        for (String namespace : data.namespaces()) {
            EntityReader reader = new EntityReader(data.datastore(), namespace);
            data.datastore()
                    .rewrite(
                            Query.kind(kind.name()).inNamespace(namespace),
                            entity -> kind.knows(entity)
                                    ? filled(entity, kind.classOf(entity), written, reader)
                                    : entity);
        }
    }

    private static Entity filled(Entity entity, ClassModel type, List<String> written, EntityReader reader) {
        Entity filled = type.withLookups(type.withMirrors(entity), reader);
        for (List<Attribute> path : type.derived().toList()) {
            String name = Attribute.dottedProperty(path);
            Object held =
                    name != null && written.contains(name) ? Attribute.read(path, type.kind(), entity, entity) : null;
            if (held != null && !held.equals(Attribute.read(path, type.kind(), filled, filled))) {
                throw new DatastoreException(
                        "'%s' of %s holds %s, but is now read-only and follows an attribute that does not. Copy the value to that attribute with Datastore.rewrite, or let this one write the column."
                                .formatted(name, entity.key(), held));
            }
        }
        return filled;
    }
}
