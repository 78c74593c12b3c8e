package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.Sessions;
import dev.kindred.internal.hibernate.session.Unit;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;

/** Goes between ids and keys. */
public final class EntityIds {
    private EntityIds() {}

    /** The key that an id gives; an owned entity's lacks its parent, unless the id is a whole key. */
    public static Key referenceTo(EntityManagerFactory factory, Class<?> type, Object id) {
        return binding(factory, type).reference(id);
    }

    /** Null if no id of the class gives such a key, which may have come from a URL. */
    public static @Nullable Object idOf(EntityManager manager, Class<?> type, Key key) {
        ClassBinding binding = binding(manager.getEntityManagerFactory(), type);
        return Sessions.<@Nullable Object>with(manager, session -> {
            try {
                return binding.id(key, session);
            } catch (PersistenceException misfit) {
                return null;
            }
        });
    }

    private static ClassBinding binding(EntityManagerFactory factory, Class<?> type) {
        SessionFactoryImplementor own = factory.unwrap(SessionFactoryImplementor.class);
        return Unit.of(own).mapping().of(own.getMappingMetamodel().getEntityDescriptor(type));
    }
}
