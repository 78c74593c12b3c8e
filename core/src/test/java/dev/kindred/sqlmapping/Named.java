package dev.kindred.sqlmapping;

import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An entity that prints as its name. */
@MappedSuperclass
abstract class Named {
    @Id
    long id;

    @Nullable
    String name;

    static <T extends Named> T persist(EntityManager em, T entity, long id, Consumer<T> fill) {
        entity.id = id;
        entity.name = entity.getClass().getSimpleName().toLowerCase(Locale.ROOT) + id;
        fill.accept(entity);
        em.persist(entity);
        return entity;
    }

    @Override
    public String toString() {
        return String.valueOf(name);
    }
}
