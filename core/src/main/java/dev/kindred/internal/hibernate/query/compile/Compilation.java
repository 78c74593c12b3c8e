package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.hibernate.mapping.SqlMappings;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.ManagedMappingType;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.model.domain.EntityDomainType;
import org.hibernate.metamodel.model.domain.ManagedDomainType;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.sqm.tree.domain.SqmPolymorphicRootDescriptor;

/** What the queries of one statement share while it is compiled. */
final class Compilation {
    final SessionFactoryImplementor factory;
    final Types types;
    final List<ParameterUse> parameters = new ArrayList<>();
    final Unit unit;
    private final Set<String> querySpaces = new HashSet<>();
    private final Set<KindModel> kinds = new HashSet<>();
    private int slots = ExecutionState.CURSOR_SLOT + 1;

    /** The common table expressions that are being expanded, to catch one that uses itself. */
    final Set<String> expanding = new HashSet<>();

    Compilation(SessionFactoryImplementor factory, Types types) {
        this.factory = factory;
        this.types = types;
        this.unit = Unit.of(factory);
    }

    SqlMappings sql() {
        return unit.mapping().sql();
    }

    int newSlot() {
        return slots++;
    }

    ClassModel model(ManagedDomainType<?> type) {
        if (type instanceof EntityDomainType<?> entity && !(type instanceof SqmPolymorphicRootDescriptor)) {
            return unit.model(entity.getHibernateEntityName());
        }
        throw Unsupported.construct("the type " + type.getTypeName() + " here, which is not an entity");
    }

    Source.Entities entities(ClassModel type) {
        if (sql().needsSql(type.kind())) {
            throw Unsupported.construct("the SQL in the mapping of " + type);
        }
        flushFirst(type.kind());
        return new Source.Entities(newSlot(), type);
    }

    /** Has the session flush before the statement runs, if it holds changes to entities of the kind. */
    void flushFirst(KindModel kind) {
        if (kinds.add(kind)) {
            kind.classes().forEach(member -> addQuerySpaces(unit.persister(member)));
        }
    }

    /** The same for each kind that a value refers to. */
    void flushFirst(ValueModel value) {
        if (value instanceof ValueModel.Reference reference) {
            flushFirst(reference.target().kind());
        } else if (value instanceof ValueModel.Embedded embedded) {
            embedded.attributes().forEach(attribute -> flushFirst(attribute.value()));
        }
    }

    /** Hibernate flushes before a query if one of the tables that it believes the query to read has changes. */
    private void addQuerySpaces(EntityPersister persister) {
        querySpaces.addAll(Arrays.asList(persister.getPropertySpaces()));
        addCollectionSpaces(persister);
    }

    private void addCollectionSpaces(ManagedMappingType type) {
        type.forEachAttributeMapping(attribute -> {
            if (attribute instanceof PluralAttributeMapping plural) {
                querySpaces.addAll(
                        Arrays.asList(plural.getCollectionDescriptor().getCollectionSpaces()));
            } else if (attribute instanceof EmbeddableValuedModelPart embedded) {
                addCollectionSpaces(embedded.getEmbeddableTypeDescriptor());
            }
        });
    }

    StatementLayout layout() {
        return new StatementLayout(slots, List.copyOf(parameters), Set.copyOf(querySpaces));
    }
}
