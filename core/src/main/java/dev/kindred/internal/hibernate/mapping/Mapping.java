package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ReadOnlyElementColumn;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** A persistence unit's model, and the way between its parts and Hibernate's. Constant once it is read. */
public final class Mapping {
    final Map<String, KindModel> kinds = new LinkedHashMap<>();
    final Map<String, ClassBinding> byEntityName = new LinkedHashMap<>();
    final Map<ClassModel, ClassBinding> byModel = new HashMap<>();
    final IdentityHashMap<ValueModel.Embedded, EmbeddableMappingType> embeddables = new IdentityHashMap<>();
    final Map<String, CollectionBinding> byRole = new HashMap<>();
    final Map<Attribute, CollectionBinding> byAttribute = new HashMap<>();
    final Map<Attribute, List<ReadOnlyElementColumn>> elementMirrors = new HashMap<>();
    final List<KindSchema> schemas = new ArrayList<>();
    final List<MappedTable> tables = new ArrayList<>();

    /** Why the tables could not be worked out. That is no reason to stop a unit which uses no SQL. */
    @Nullable
    RuntimeException withoutTables;

    private final SqlMappings sql;
    private boolean relationsInIds;
    private final AnyRelations anyRelations = new AnyRelations(this);
    private final ConstraintNames constraintNames = new ConstraintNames();

    /**
     * A collection attribute.
     *
     * @param path the way to it from its owner
     * @param twin the role of another collection that would hold the same rows in SQL, if there is one
     */
    public record CollectionBinding(
            CollectionPersister persister,
            ClassBinding owner,
            List<Attribute> path,
            @Nullable String twin) {
        public Attribute attribute() {
            return Attribute.last(path);
        }

        /** The position that is stored for a list's first element. */
        public long firstPosition() {
            return plural().shape() == Plural.Shape.LIST
                    ? persister.getAttributeMapping().getIndexMetadata().getListIndexBase()
                    : 0;
        }

        public Plural plural() {
            return requireNonNull(attribute().plural());
        }
    }

    private Mapping(Supplier<SqlEngine> engine) {
        sql = new SqlMappings(engine);
    }

    public static Mapping read(BootMapping boot, SessionFactoryImplementor factory, Supplier<SqlEngine> engine) {
        Mapping mapping = new Mapping(engine);
        new MappingReader(mapping, boot, factory).read();
        KindModel.linkOwners(mapping.kinds);
        mapping.relationsInIds = mapping.byModel.values().stream().anyMatch(ClassBinding::hasRelationInId);
        return mapping;
    }

    public Map<String, KindModel> kinds() {
        return kinds;
    }

    /** What the catalog must hold for this unit. */
    public List<KindSchema> schemas() {
        return schemas;
    }

    public boolean hasRelationsInIds() {
        return relationsInIds;
    }

    public SqlMappings sql() {
        return sql;
    }

    public AnyRelations anyRelations() {
        return anyRelations;
    }

    public ConstraintNames constraintNames() {
        return constraintNames;
    }

    /** The tables that Hibernate would have made. */
    public List<MappedTable> tables() {
        if (withoutTables != null) {
            throw new PersistenceException(
                    "Kindred cannot show this unit's entities as SQL tables. Use JPQL. " + withoutTables.getMessage(),
                    withoutTables);
        }
        return tables;
    }

    public ClassBinding of(String entityName) {
        return requireNonNull(byEntityName.get(entityName), entityName);
    }

    public ClassBinding of(EntityPersister persister) {
        return of(persister.getEntityName());
    }

    public ClassBinding of(ClassModel model) {
        return requireNonNull(byModel.get(model));
    }

    /** The class that a stored entity of one of the unit's kinds has. */
    public ClassBinding of(Entity stored) {
        return of(requireNonNull(kinds.get(stored.key().kind())).classOf(stored));
    }

    /** Its attributes are in the order of the model's. */
    public EmbeddableMappingType of(ValueModel.Embedded embedded) {
        return requireNonNull(embeddables.get(embedded));
    }

    public List<ReadOnlyElementColumn> elementMirrors(Attribute collection) {
        return elementMirrors.getOrDefault(collection, List.of());
    }

    public Iterable<CollectionBinding> collections() {
        return byRole.values();
    }

    public CollectionBinding collection(String role) {
        return requireNonNull(byRole.get(role), role);
    }

    public CollectionBinding collection(Attribute attribute) {
        return requireNonNull(byAttribute.get(attribute));
    }
}
