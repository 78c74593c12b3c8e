package dev.kindred.internal.work;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.ClassModel;
import java.util.List;

/** The SQL of a mapping that a unit of work has to apply itself. */
public interface MappedSql {
    /** Throws a {@link CheckException} for an entity that may not be stored. */
    void check(ClassModel type, Entity entity, UnitOfWork work);

    /** Answers a query by keys or by equal values, for a kind that {@linkplain KindModel#isSubselect is a subselect}. */
    List<Entity> select(Query query, UnitOfWork work);
}
