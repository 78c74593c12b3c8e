package dev.kindred.internal.hibernate.session;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.engine.spi.ManagedEntity;
import org.hibernate.engine.spi.PersistenceContext;

/** The entities of a persistence context. Early releases of Hibernate 7.4 keep the same list, but do not show it. */
final class ManagedEntities {
    private static final Optional<Method> LISTING = Stream.of(PersistenceContext.class.getMethods())
            .filter(method -> method.getName().equals("reentrantSafeManagedEntities"))
            .findAny();

    private ManagedEntities() {}

    /** In the order in which they joined. The context may change while the array is in use. */
    static ManagedEntity[] of(PersistenceContext context) {
        try {
            if (LISTING.isPresent()) {
                return (ManagedEntity[]) LISTING.get().invoke(context);
            }
            List<ManagedEntity> all = new ArrayList<>();
            for (ManagedEntity next = (ManagedEntity) read(read(context, "entityEntryContext"), "head");
                    next != null;
                    next = next.$$_hibernate_getNextManagedEntity()) {
                all.add(next);
            }
            return all.toArray(ManagedEntity[]::new);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This release of Hibernate ORM does not fit Kindred. Use the latest of 7.4.", e);
        }
    }

    private static Object read(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
