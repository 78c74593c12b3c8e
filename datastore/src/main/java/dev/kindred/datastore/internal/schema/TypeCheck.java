package dev.kindred.datastore.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.context.StoreContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * An index would pass over a value of another type than the declared one, and so hide it. Where the catalog says that
 * there may be such a value, a query looks for it first. If there is none any more, the types are counted anew, which
 * spares later queries the search.
 */
public final class TypeCheck {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());

    private final StoreContext context;
    private final Set<String> recounting = ConcurrentHashMap.newKeySet();

    public TypeCheck(StoreContext context) {
        this.context = context;
    }

    /** @param suspectTypes the declared types that the query's kind may break */
    public void before(Query query, Map<String, ValueType> suspectTypes, View view, Predicate<Key> replaced) {
        Map<String, ValueType> used = new HashMap<>(suspectTypes);
        Set<String> properties = query.properties();
        used.keySet()
                .removeIf(name -> properties.stream().noneMatch(property -> (property + ".").startsWith(name + ".")));
        String kind = query.kind();
        if (used.isEmpty() || kind == null) {
            return;
        }
        forEach(
                view,
                kind,
                query.namespace(),
                entity -> used.forEach((name, type) -> {
                    for (Object value : PropertyValues.all(entity, name, null)) {
                        if (!PropertyInfo.fits(requireNonNull(ValueType.of(value)), type)
                                && !replaced.test(entity.key())) {
                            throw new DatastoreException(
                                    "Property '%s' of %s holds a %s where a %s is declared, so no filter or sort on it can be right. Declare the stored type again, or change the values with Datastore.rewrite."
                                            .formatted(
                                                    name,
                                                    entity.key(),
                                                    requireNonNull(value)
                                                            .getClass()
                                                            .getSimpleName(),
                                                    type.javaType.getSimpleName()));
                        }
                    }
                }));
        if (context.settings.backgroundWrites() && recounting.add(kind)) {
            context.scheduler.soon(() -> recount(kind, used));
        }
    }

    private void forEach(View view, String kind, String namespace, Consumer<Entity> action) {
        view.forEachEntity(requireNonNull(view.exactCatalog().kind(kind)), namespace, stored -> {
            context.checkOpen();
            action.accept(stored.entity(view));
        });
    }

    /** Writers add the types of what they write from the first step on, and the scan adds those of the rest. */
    private void recount(String kind, Map<String, ValueType> declared) {
        try {
            KindInfo started = requireNonNull(context.catalogs
                    .change((before, declarations, batch) -> declared.forEach(
                            (name, type) -> declarations.startRecount(kind, name, type, before.version() + 1)))
                    .kind(kind));
            Set<String> names = declared.keySet();
            Map<String, Integer> types = new HashMap<>();
            try (View view = context.catalogs.view()) {
                for (String namespace : view.exactCatalog().namespaces().keySet()) {
                    forEach(
                            view,
                            kind,
                            namespace,
                            entity -> names.forEach(
                                    name -> types.merge(name, PropertyValues.types(entity, name), (a, b) -> a | b)));
                }
            }
            context.catalogs.change((before, declarations, batch) ->
                    names.forEach(name -> declarations.finishRecount(started, name, types.getOrDefault(name, 0))));
        } catch (DatastoreException | IllegalStateException e) {
            LOG.log(System.Logger.Level.DEBUG, "The types of " + kind + " will be counted after its next query", e);
        } finally {
            recounting.remove(kind);
        }
    }
}
