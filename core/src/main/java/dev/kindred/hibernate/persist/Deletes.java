package dev.kindred.hibernate.persist;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.model.Attribute;
import dev.kindred.model.KindModel;
import dev.kindred.model.PropertyPaths;
import dev.kindred.work.UnitOfWork;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Deletes an entity, and does what {@code @OnDelete} asks for to those that refer to it. */
public final class Deletes {
    private Deletes() {}

    public static void delete(UnitOfWork work, KindModel kind, Key reference) {
        Deque<Map.Entry<KindModel, Key>> deleted = new ArrayDeque<>(List.of(Map.entry(kind, reference)));
        work.delete(reference);
        while (!deleted.isEmpty()) {
            Map.Entry<KindModel, Key> target = deleted.remove();
            for (KindModel.Dependent dependent : target.getKey().dependents()) {
                KindModel holderKind = dependent.holder().kind();
                Filter refers =
                        Filter.eq(requireNonNull(Attribute.dottedProperty(dependent.path())), target.getValue());
                for (Entity holder :
                        work.transaction().list(dependent.holder().query().where(refers))) {
                    Key holderReference = holderKind.referenceTo(holder.key());
                    if (dependent.path().get(dependent.path().size() - 1).is(Attribute.Trait.DELETED_WITH_TARGET)) {
                        work.delete(holderReference);
                        deleted.add(Map.entry(holderKind, holderReference));
                    } else {
                        work.update(holderReference, PropertyPaths.with(holder, dependent.path(), null));
                    }
                }
            }
        }
    }
}
