package dev.kindred.internal.hibernate.load;

import dev.kindred.internal.model.Attribute;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hibernate.engine.spi.CascadeStyle;
import org.hibernate.engine.spi.CascadingAction;
import org.hibernate.graph.spi.AttributeNodeImplementor;
import org.hibernate.graph.spi.GraphImplementor;
import org.hibernate.graph.spi.SubGraphImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.ManagedMappingType;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.jspecify.annotations.Nullable;

/** The attributes to load along with an entity, beyond those that its mapping loads eagerly. Immutable. */
public record FetchPlan(Map<String, FetchPlan> attributes) {
    public static final FetchPlan NONE = new FetchPlan(Map.of());

    public static FetchPlan of(@Nullable GraphImplementor<?> graph) {
        FetchPlan plan = NONE;
        if (graph != null) {
            for (AttributeNodeImplementor<?, ?, ?> node : graph.getAttributeNodeList()) {
                FetchPlan below = NONE;
                for (SubGraphImplementor<?> subgraph : node.getSubGraphs().values()) {
                    below = below.and(of(subgraph));
                }
                plan = node.isRemoved() ? plan : plan.with(node.getAttributeName(), below);
            }
            for (SubGraphImplementor<?> treated : graph.getTreatedSubgraphs().values()) {
                plan = plan.and(of(treated));
            }
        }
        return plan;
    }

    /** All that an operation cascades to, which Hibernate loads for a merge or a refresh. */
    static FetchPlan cascading(ManagedMappingType type, CascadingAction<?> action) {
        return cascading(type, action, new HashSet<>());
    }

    private static FetchPlan cascading(
            ManagedMappingType type, CascadingAction<?> action, Set<AttributeMapping> followed) {
        Map<String, FetchPlan> attributes = new HashMap<>();
        type.forEachAttributeMapping(attribute -> {
            ModelPart part =
                    attribute instanceof PluralAttributeMapping plural ? plural.getElementDescriptor() : attribute;
            CascadeStyle cascade = attribute.getAttributeMetadata().getCascadeStyle();
            if (cascade != null
                    && cascade.doCascade(action)
                    && part.getPartMappingType() instanceof ManagedMappingType below
                    && followed.add(attribute)) {
                attributes.put(attribute.getAttributeName(), cascading(below, action, followed));
            }
        });
        return new FetchPlan(attributes);
    }

    public FetchPlan with(String attribute, FetchPlan below) {
        return and(new FetchPlan(Map.of(attribute, below)));
    }

    public FetchPlan and(FetchPlan other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Map<String, FetchPlan> both = new HashMap<>(attributes);
        other.attributes.forEach((name, below) -> both.merge(name, below, FetchPlan::and));
        return new FetchPlan(both);
    }

    /** The plan for what an attribute leads to, or null if the attribute is not named. */
    @Nullable
    FetchPlan below(Attribute attribute) {
        return attributes.get(attribute.name());
    }

    boolean isEmpty() {
        return attributes.isEmpty();
    }
}
