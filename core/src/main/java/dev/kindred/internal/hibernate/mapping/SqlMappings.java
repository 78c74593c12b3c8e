package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.internal.fragment.CollectionSql;
import dev.kindred.internal.fragment.EngineQueries;
import dev.kindred.internal.fragment.Fragment;
import dev.kindred.internal.fragment.Operand;
import dev.kindred.internal.fragment.RowCheck;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.fragment.SubselectRows;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.RemovedElements;
import dev.kindred.internal.work.MappedSql;
import dev.kindred.internal.work.UnitOfWork;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a unit's annotations say in SQL. It is filled in at boot and constant afterwards. */
public final class SqlMappings implements MappedSql {
    final Map<ClassModel, RowConditions> classes = new HashMap<>();
    final Map<Attribute, CollectionSql> collections = new HashMap<>();

    final Map<Attribute, RemovedElements> removed = new HashMap<>();
    final Set<Attribute> withSoftDeletion = new HashSet<>();
    final Map<Attribute, Operand> formulas = new HashMap<>();
    final Map<Attribute, Fragment> writes = new HashMap<>();
    final Map<ClassModel, List<RowCheck>> checks = new HashMap<>();
    final Map<String, SubselectRows> subselects = new HashMap<>();
    final Set<KindModel> withOwnDelete = new HashSet<>();
    final Set<KindModel> withWindows = new HashSet<>();
    final EngineQueries queries;

    SqlMappings(Supplier<SqlEngine> engine) {
        queries = new EngineQueries(engine);
    }

    /** Tells of each piece of SQL that the engine cannot run. */
    public void verify(Consumer<String> refuse) {
        queries.check(refuse);
    }

    @Override
    public List<Entity> select(dev.kindred.datastore.Query query, UnitOfWork work) {
        return requireNonNull(subselects.get(query.kind()))
                .select(new dev.kindred.datastore.Filter.And(query.filters()), work);
    }

    /** For an attribute that is {@link Link.Computed}. That of a relation gives the reference. */
    public Fragment formula(Attribute attribute) {
        return requireNonNull(formulas.get(attribute)).value();
    }

    /** For an attribute that {@linkplain Attribute.Trait#TRANSFORMS_WRITES transforms writes}. It takes the value as the row's element. */
    public Fragment write(Attribute attribute) {
        return requireNonNull(writes.get(attribute));
    }

    @Override
    public void check(ClassModel type, Entity entity, UnitOfWork work) {
        for (RowCheck check : checks.getOrDefault(type, List.of())) {
            check.require(type, entity, work);
        }
    }

    /** The owner with a new list for one of its collections. Under soft deletion, it keeps the elements that have left. */
    public Entity withList(Entity owner, Mapping.CollectionBinding collection, List<?> list) {
        Entity changed = PropertyPaths.with(owner, collection.path(), list.isEmpty() ? null : list);
        RemovedElements kept = removed.get(collection.attribute());
        return kept == null
                ? changed
                : kept.after(changed, Attribute.elementsOf(PropertyPaths.held(owner, collection.path())), list);
    }

    /** Its restriction, its soft deletion and its filters. */
    public RowConditions of(ClassModel type) {
        return classes.getOrDefault(type, RowConditions.NONE);
    }

    public CollectionSql of(Attribute collection) {
        return collections.getOrDefault(collection, CollectionSql.NONE);
    }

    /** Whether only SQL can query a kind: it is a subselect, or a formula's window function depends on the other results. */
    public boolean needsSql(KindModel kind) {
        return kind.isSubselect() || withWindows.contains(kind);
    }

    public boolean hasSoftDeletion() {
        return !withSoftDeletion.isEmpty();
    }

    /** Whether a collection's rows or its elements have soft deletion. */
    public boolean isSoftDeleted(Attribute collection) {
        return withSoftDeletion.contains(collection);
    }

    /** Whether removing an entity may leave it in the store. */
    public boolean outlivesRemoval(ClassModel type) {
        return type.kind().softDeletion() != null || withOwnDelete.contains(type.kind());
    }
}
