package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.hibernate.load.CollectionContents;
import dev.kindred.internal.hibernate.load.RestrictedElements;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredElement;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.SoftDeletion;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** What is left of a collection when Hibernate deletes its rows, with its restriction in the WHERE clause. */
public record ClearedRows(
        SharedSessionContractImplementor session, UnitOfWork work, Mapping.CollectionBinding binding, Key owner) {
    private RowConditions restriction() {
        return SessionWork.mapping(session)
                .sql()
                .of(binding.attribute())
                .table()
                .unfiltered();
    }

    /** The elements of the owner's list that the restriction hides. */
    List<StoredElement> left(Entity stored) {
        if (restriction().isEmpty()) {
            return new ArrayList<>();
        }
        List<StoredElement> all = CollectionContents.listed(
                binding.plural(),
                Attribute.read(binding.path(), binding.owner().model().kind(), stored, stored));
        return new ArrayList<>(requireNonNull(new RestrictedElements(new SessionFragments(session, work), owner)
                .split(restriction(), all)
                .get(false)));
    }

    /** Of the entities that keep the link themselves, those that the restriction lets it reach. */
    List<Entity> reached(List<Entity> linked) {
        if (restriction().isEmpty()) {
            return linked;
        }
        Predicate<Object[]> test = new SessionFragments(session, work).test(restriction());
        KindModel kind = requireNonNull(binding.attribute().target()).kind();
        return linked.stream()
                .filter(entity -> test.test(FragmentRow.values(entity, owner, kind.referenceTo(entity.key()), null)))
                .toList();
    }

    /** An entity as a bulk DELETE leaves it under soft deletion: marked, and without the rows of its collections' tables. */
    public static Entity softDeleted(
            Entity entity, SoftDeletion deletion, UnitOfWork work, SharedSessionContractImplementor session) {
        Mapping mapping = SessionWork.mapping(session);
        ClassModel type = mapping.of(entity).model();
        Entity left = deletion.deleted(entity);
        for (Mapping.CollectionBinding collection : mapping.collections()) {
            if (type.isA(collection.owner().model())
                    && collection.attribute().property() != null
                    && PropertyPaths.held(entity, collection.path()) != null) {
                List<@Nullable Object> list = CollectionContents.withFilteredOut(
                        collection.attribute(),
                        new ArrayList<>(),
                        new ClearedRows(session, work, collection, type.kind().referenceTo(entity.key())).left(entity));
                left = mapping.sql().withList(left, collection, list);
            }
        }
        return left;
    }
}
