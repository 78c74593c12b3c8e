package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentArrayHolder;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the stored element that each embeddable instance of one entity's collection was loaded from, since its
 * values cannot tell once it is edited. Only collections with unknown properties are remembered. Instances are held
 * weakly, by identity and outside any session, so a detached one keeps its origin for a merge or a stateless update.
 */
public record ElementOrigins(Key owner, String role) {
    /** For an element, its stored form or a mark. For a collection, a mark. */
    private static final Map<Instance, Object> ORIGINS = new ConcurrentHashMap<>();

    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    private enum OriginMark {
        /** A collection whose elements all have their origins, unless they are new. */
        LOADED,
        /** What a merge has made of an element that this process did not load. */
        COPY
    }

    /** Notes what each instance is stored as, if any has unknown properties. */
    public void record(Object collection, ValueModel model, List<?> instances, List<?> stored) {
        if (get(collection) != null || stored.stream().anyMatch(element -> hasUnknown(model, element))) {
            put(collection, OriginMark.LOADED);
            for (int i = 0; i < instances.size(); i++) {
                put(instances.get(i), stored.get(i));
            }
        }
    }

    /** Null for an instance that is new, or of whose origin nothing is known. */
    public @Nullable Object of(@Nullable Object instance) {
        return get(instance) instanceof EmbeddedEntity stored ? stored : null;
    }

    public boolean isCopy(@Nullable Object instance) {
        return get(instance) == OriginMark.COPY;
    }

    /** Whether a collection or some of its elements came from a load, so that the others are new. */
    public boolean wasLoaded(Object collection) {
        return get(collection) != null || Elements.of(collection).stream().anyMatch(element -> of(element) != null);
    }

    /** Runs a merge, which fills collections with copies even where the entity is managed, and passes the origins on. */
    public static void merging(Object original, MergeContext copies, EventSource session, Runnable merge) {
        List<Runnable> transfers = new ArrayList<>(0);
        if (Hibernate.isInitialized(original)) {
            Object source = Hibernate.unproxy(original);
            Mapping mapping = SessionWork.mapping(session);
            ClassBinding type = mapping.of(session.getEntityPersister(null, source));
            for (Attribute attribute : collectionsOfEmbeddables(type.model().attributes(), new ArrayList<>(0))) {
                Function<Object, Optional<Object>> collection =
                        entity -> AttributeValues.of(mapping, session, Hibernate.unproxy(entity), attribute::equals)
                                .filter(Hibernate::isInitialized)
                                .findFirst();
                Key owner = type.referenceOrNull(ClassBinding.idOf(type.persister(), source));
                Object from = collection.apply(source).orElse(null);
                if (owner != null && from != null) {
                    CollectionPersister persister =
                            mapping.collection(attribute).persister();
                    Consumer<Object> transfer =
                            new ElementOrigins(owner, persister.getRole()).passingOn(from, persister);
                    transfers.add(() -> Optional.ofNullable(ORIGINS.isEmpty() ? null : copies.get(source))
                            .flatMap(collection)
                            .ifPresent(transfer));
                }
            }
        }
        merge.run();
        transfers.forEach(Runnable::run);
    }

    private static List<Attribute> collectionsOfEmbeddables(List<Attribute> attributes, List<Attribute> found) {
        for (Attribute attribute : attributes) {
            if (attribute.value() instanceof ValueModel.Embedded embedded && !embedded.any()) {
                if (attribute.plural() != null) {
                    found.add(attribute);
                }
                collectionsOfEmbeddables(embedded.attributes(), found);
            }
        }
        return found;
    }

    /** Gives the elements of a merged collection the origins of those that they are copies of. */
    private Consumer<Object> passingOn(Object from, CollectionPersister persister) {
        if (from instanceof Map<?, ?> map) {
            Map<?, ?> originals = new HashMap<>(map);
            return to -> ((Map<?, ?>) to).forEach((key, copy) -> put(copy, of(originals.get(key))));
        }
        List<?> originals = Elements.of(from).stream().filter(Objects::nonNull).toList();
        boolean loaded = wasLoaded(from);
        Type type = persister.getCollectionType().getElementType(persister.getFactory());
        return to -> {
            if (!loaded) {
                // An array of another length is a new one, so it does not tell what was loaded.
                if (get(to) != null || persister.isArray()) {
                    Elements.of(to).forEach(copy -> put(copy, OriginMark.COPY));
                }
                return;
            }
            // A set gives its copies in any order.
            Map<Integer, List<Object>> byHash = new HashMap<>();
            for (Object original : originals) {
                byHash.computeIfAbsent(type.getHashCode(original, persister.getFactory()), unused -> new ArrayList<>())
                        .add(original);
            }
            Elements.of(to).stream().filter(Objects::nonNull).forEach(copy -> {
                List<Object> alike =
                        byHash.getOrDefault(type.getHashCode(copy, persister.getFactory()), new ArrayList<>());
                int found = IntStream.range(0, alike.size())
                        .filter(i -> type.isEqual(alike.get(i), copy, persister.getFactory()))
                        .findFirst()
                        .orElse(-1);
                put(copy, found < 0 ? OriginMark.COPY : get(alike.remove(found)));
            });
        };
    }

    private @Nullable Object get(@Nullable Object instance) {
        return instance == null || ORIGINS.isEmpty() ? null : ORIGINS.get(new Instance(instance, this, null));
    }

    private void put(@Nullable Object instance, @Nullable Object origin) {
        for (Object gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            ORIGINS.remove(gone);
        }
        if (instance != null && origin != null) {
            ORIGINS.put(new Instance(instance, this, COLLECTED), origin);
        }
    }

    /** One instance in one collection. In another it is another element. */
    private static final class Instance extends WeakReference<Object> {
        private final ElementOrigins place;
        private final int hash;

        Instance(Object instance, ElementOrigins place, @Nullable ReferenceQueue<Object> queue) {
            super(instance instanceof PersistentArrayHolder<?> holder ? holder.getValue() : instance, queue);
            this.place = place;
            this.hash = System.identityHashCode(get());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object instance = get();
            return this == other
                    || (other instanceof Instance that
                            && instance != null
                            && that.refersTo(instance)
                            && place.equals(that.place));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** Whether a stored value has, at any depth, a property that no attribute maps. */
    public static boolean hasUnknown(@Nullable ValueModel model, @Nullable Object stored) {
        if (!(model instanceof ValueModel.Embedded type && stored instanceof EmbeddedEntity embedded)) {
            return false;
        }
        int known = 0;
        for (Attribute part : type.attributes()) {
            String property = part.property();
            if (property != null && embedded.has(property)) {
                known++;
                if (hasUnknown(part.value(), embedded.get(property))) {
                    return true;
                }
            }
        }
        return known < embedded.properties().size();
    }
}
