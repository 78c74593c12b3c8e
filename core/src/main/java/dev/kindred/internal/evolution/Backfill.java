package dev.kindred.internal.evolution;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Query;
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
            data.datastore()
                    .rewrite(
                            Query.kind(kind.name()).inNamespace(namespace),
                            entity -> kind.knows(entity) ? filled(entity, kind.classOf(entity), written) : entity);
        }
    }

    private static Entity filled(Entity entity, ClassModel type, List<String> written) {
        for (ClassModel.Mirror mirror : type.mirrors()) {
            String name = Attribute.dottedProperty(mirror.path());
            Object held = name != null && written.contains(name)
                    ? Attribute.read(mirror.path(), type.kind(), entity, entity)
                    : null;
            if (held != null && !held.equals(mirror.value().apply(entity))) {
                throw new DatastoreException(
                        "'%s' of %s holds %s, but is now read-only and follows an attribute that does not. Copy the value to that attribute with Datastore.rewrite, or let this one write the column."
                                .formatted(name, entity.key(), held));
            }
        }
        return type.withMirrors(entity);
    }
}
