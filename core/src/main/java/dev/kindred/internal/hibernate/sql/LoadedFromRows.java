package dev.kindred.internal.hibernate.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Link;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.loader.ast.spi.AfterLoadAction;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;

/**
 * Completes the instances that Hibernate makes from a statement's rows with what only their stored entities have: the
 * {@link BeforeImage} that keeps a later write from losing an update, and the entries of an {@code @Expando}.
 */
final class LoadedFromRows implements AfterLoadAction, Consumer<Entity> {
    /** The entities past these are read again. */
    private static final int REMEMBERED = 20_000;

    private final SoftReference<List<Entity>> seen = new SoftReference<>(new ArrayList<>());
    private final Map<Key, Entity> byReference = new HashMap<>();

    /** Hears of an entity that the statement has read. */
    @Override
    public void accept(Entity entity) {
        List<Entity> all = seen.get();
        if (all != null && all.size() < REMEMBERED) {
            all.add(entity);
        }
    }

    @Override
    public void afterLoad(Object instance, EntityMappingType type, SharedSessionContractImplementor session) {
        EntityEntry entry = session.getPersistenceContextInternal().getEntry(instance);
        Mapping mapping = SessionWork.mapping(session);
        ClassBinding binding = mapping.of(session.getEntityPersister(null, instance));
        List<Entity> all = seen.get();
        if (all != null) {
            all.forEach(entity -> byReference.put(
                    requireNonNull(mapping.kinds().get(entity.key().kind())).referenceTo(entity.key()), entity));
            all.clear();
        }
        Key reference =
                binding.reference(entry == null ? binding.persister().getIdentifier(instance, session) : entry.getId());
        Entity known = byReference.remove(reference);
        SessionWork.of(session).read(work -> {
            Entity stored = known != null ? known : work.current(reference);
            if (stored != null) {
                BeforeImage.start(entry, work, stored);
                fillExpando(binding, stored, instance, entry);
            }
            return true;
        });
    }

    private static void fillExpando(ClassBinding binding, Entity stored, Object instance, @Nullable EntityEntry entry) {
        for (int i = 0; i < binding.attributes().length; i++) {
            Attribute attribute = binding.attributes()[i];
            if (attribute != null && attribute.link() instanceof Link.Rest) {
                binding.persister()
                        .setValue(instance, i, attribute.read(binding.model().kind(), stored, stored));
                if (entry != null && entry.getLoadedState() != null) {
                    entry.getLoadedState()[i] = attribute.read(binding.model().kind(), stored, stored);
                }
            }
        }
    }
}
