package dev.kindred.internal.hibernate.adapter;

import java.util.List;
import org.hibernate.generator.EventType;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.metamodel.mapping.internal.GeneratedValuesProcessor;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.JoinedSubclassEntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.hibernate.persister.internal.StandardPersisterClassResolver;
import org.hibernate.persister.spi.PersisterClassResolver;

/**
 * Hibernate's persisters with their storage side replaced. Hibernate has one class for each inheritance strategy and
 * for each sort of collection, so each is subclassed, and all hand over to the same code.
 */
public final class Persisters implements PersisterClassResolver {
    private static final long serialVersionUID = 1;

    /** The writes hand generated values to the instance themselves, so Hibernate has none to select. */
    static GeneratedValuesProcessor selectingNothing(EntityPersister persister, EventType timing) {
        return new GeneratedValuesProcessor(persister, List.of(), timing, persister.getFactory());
    }

    @Override
    public Class<? extends EntityPersister> getEntityPersisterClass(PersistentClass entity) {
        Class<? extends EntityPersister> standard =
                new StandardPersisterClassResolver().getEntityPersisterClass(entity);
        return standard == JoinedSubclassEntityPersister.class
                ? JoinedPersister.class
                : standard == UnionSubclassEntityPersister.class ? UnionPersister.class : SingleTablePersister.class;
    }

    @Override
    public Class<? extends CollectionPersister> getCollectionPersisterClass(
            org.hibernate.mapping.Collection collection) {
        return collection.isOneToMany() ? ForeignKeyCollectionPersister.class : TableCollectionPersister.class;
    }
}
