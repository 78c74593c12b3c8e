package dev.kindred.internal.hibernate.load;

import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.session.Watched;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import java.util.Map;
import java.util.Objects;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/** What the collection persisters share for reading. */
public final class CollectionStorage {
    private final CollectionPersister persister;
    private final Unit unit;

    public CollectionStorage(CollectionPersister persister) {
        this.persister = persister;
        this.unit = Unit.of(persister.getFactory());
    }

    /** Hibernate adds to a bag without loading it only if it is inverse, and owned children need no siblings. */
    public boolean queuesAdditions() {
        if (!unit.isStarted()) {
            return false;
        }
        Mapping.CollectionBinding binding = unit.mapping().collection(persister.getRole());
        return binding.attribute().link() instanceof Link.Children
                && binding.plural().shape() == Plural.Shape.BAG;
    }

    public PersistentCollection<?> load(Object key, SharedSessionContractImplementor session) {
        PersistentCollection<?> collection =
                session.getPersistenceContextInternal().getCollection(session.generateCollectionKey(persister, key));
        return SessionWork.of(session).read(work -> {
            new Loader(session, work, null).initialize(persister, collection);
            return collection;
        });
    }

    /** The collection, for a question of the application's about it. */
    public PersistentCollection<?> ask(Object key, SharedSessionContractImplementor session) {
        PersistentCollection<?> collection = load(key, session);
        if (collection instanceof Watched watched) {
            watched.use().noteAsked();
        }
        return collection;
    }

    public @Nullable Object elementAt(Object key, Object index, SharedSessionContractImplementor session) {
        PersistentCollection<?> collection = ask(key, session);
        return collection instanceof Map<?, ?> map
                ? map.get(index)
                : Elements.of(collection).stream()
                        .skip((Integer) index)
                        .limit(1)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }
}
