package dev.kindred.internal.hibernate.load;

import dev.kindred.internal.hibernate.mapping.Embeddables;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.entity.EntityPersister;

/** Loads what a {@link FetchPlan} names and is still lazy, one level of the plan at a time. */
final class GraphLoads {
    private final Loader loader;
    private final SharedSessionContractImplementor session;
    private final Mapping mapping;
    private final CollectionLoads collections;

    GraphLoads(Loader loader, SharedSessionContractImplementor session, Mapping mapping, CollectionLoads collections) {
        this.loader = loader;
        this.session = session;
        this.mapping = mapping;
        this.collections = collections;
    }

    void fetch(Collection<?> instances, FetchPlan plan) {
        plan.attributes().forEach((name, below) -> {
            Map<Attribute, List<Object>> values = new LinkedHashMap<>(2);
            for (Object instance : instances) {
                if (instance != null && Hibernate.isInitialized(instance)) {
                    Object entity = Hibernate.unproxy(instance);
                    EntityPersister persister = session.getEntityPersister(null, entity);
                    Attribute attribute = mapping.of(persister).model().attribute(name);
                    if (attribute != null) {
                        values.computeIfAbsent(attribute, unused -> new ArrayList<>())
                                .add(persister.getPropertyValue(entity, name));
                    }
                }
            }
            values.forEach((attribute, held) -> fetch(attribute, held, below));
        });
    }

    private void fetch(Attribute attribute, List<Object> values, FetchPlan below) {
        ClassModel target = attribute.target();
        for (Object value : values) {
            if (value instanceof PersistentCollection<?> collection) {
                collections.want(collection, below);
            } else if (attribute.value().any() && value != null) {
                loader.references()
                        .follow(attribute.value(), StoredForms.of(session).toStored(attribute.value(), value), true);
            } else if (target != null && value != null && !Hibernate.isInitialized(value)) {
                loader.references().want(target, StoredForms.of(session).reference(target, value), below);
            }
        }
        loader.drain();
        if (below.isEmpty()) {
            return;
        }
        Set<Object> next = Collections.newSetFromMap(new IdentityHashMap<>());
        values.forEach(
                value -> next.addAll(attribute.plural() == null ? Collections.singleton(value) : Elements.of(value)));
        next.remove(null);
        if (attribute.value() instanceof ValueModel.Embedded embedded && !embedded.any()) {
            for (int i = 0; i < embedded.attributes().size(); i++) {
                int position = i;
                FetchPlan inner = below.below(embedded.attributes().get(i));
                if (inner != null) {
                    fetch(
                            embedded.attributes().get(i),
                            next.stream()
                                    .map(value -> Embeddables.part(mapping.of(embedded), value, position))
                                    .toList(),
                            inner);
                }
            }
        } else if (target != null || attribute.value().any()) {
            fetch(next, below);
        }
    }
}
