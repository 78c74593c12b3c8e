package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a kind does not store may be a row of a subselect, or be stored by another class of the same table. */
public final class UnstoredEntities {
    private UnstoredEntities() {}

    /** Adds the rows of subselects to what was found for some references. */
    static Map<Key, Entity> addTo(UnitOfWork work, Map<Key, Entity> found, Collection<Key> references) {
        Map<String, List<Key>> selected = new HashMap<>();
        for (Key reference : references) {
            KindModel kind = found.containsKey(reference) ? null : work.stored.kindOf(reference);
            if (kind != null && kind.isSubselect()) {
                selected.computeIfAbsent(kind.name(), unused -> new ArrayList<>())
                        .add(reference);
            } else {
                checkNamesakes(work, kind, reference);
            }
        }
        Map<Key, Entity> all = selected.isEmpty() ? found : new LinkedHashMap<>(found);
        selected.forEach((kind, keys) -> work.select(Query.kind(kind).where(Filter.in(Query.KEY, keys)))
                .forEach(entity -> all.putIfAbsent(entity.key(), entity)));
        return all;
    }

    /**
     * Refuses an answer that would lack what another class has stored in the same table.
     *
     * @param id the one entity that was not found, or null if any counts
     */
    public static void checkNamesakes(UnitOfWork work, @Nullable KindModel kind, @Nullable Key id) {
        for (String namesake : kind == null ? List.<String>of() : kind.namesakes()) {
            boolean holds = id == null
                    ? work.withoutAncestor(work.transaction())
                            .first(Query.kind(namesake).keysOnly())
                            .isPresent()
                    : work.stored.read(id.name() == null ? Key.of(namesake, id.id()) : Key.of(namesake, id.name()))
                            != null;
            if (holds) {
                throw new PersistenceException(
                        KindModel.sharingNoData(requireNonNull(kind).name(), namesake));
            }
        }
    }
}
