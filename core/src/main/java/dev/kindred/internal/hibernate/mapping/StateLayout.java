package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.Type;
import org.hibernate.type.descriptor.java.MutabilityPlan;
import org.jspecify.annotations.Nullable;

/** What loading and the check for changes need to know of a class's attributes, worked out once for all its instances. */
public final class StateLayout {
    /** Composing a class's accessors takes milliseconds, so it waits until the class is in real use. */
    private static final int FILLS_BEFORE_COMPOSING = 200;

    /** How to tell that an attribute still has the value that was loaded. */
    public enum ChangeTest {
        /** A relation or collection. Another object may be one that a cascade has to reach. */
        IDENTITY,
        /** A value that cannot change in place. */
        EQUALITY,
        /** Only Hibernate's own check can tell. */
        DEEP
    }

    /**
     * One position of Hibernate's state arrays.
     *
     * @param attribute null where Hibernate has added the position for itself
     * @param basic set if the attribute is one plain property, as most are
     * @param asIs the class of the stored values that need no conversion, if there is one
     * @param copy makes the loaded state's own copy of a value that may change in place; null if none is needed
     */
    public record Position(
            @Nullable Attribute attribute,
            ValueModel.@Nullable Basic basic,
            String property,
            @Nullable Class<?> asIs,
            @Nullable UnaryOperator<Object> copy,
            ChangeTest comparison) {}

    private final Position[] positions;
    private final boolean followsReferences;
    private final boolean mayRefer;
    private final boolean changesInPlace;
    private final EntityPersister persister;

    /** Threads race for these two, which at worst makes the handles twice. */
    private int fills;

    private @Nullable StateFields fields;

    StateLayout(ClassBinding binding) {
        positions = new Position[binding.attributes().length];
        Arrays.setAll(positions, i -> position(binding.persister(), i, binding.attributes()[i]));
        persister = binding.persister();
        changesInPlace = Stream.of(positions).anyMatch(position -> position.comparison == ChangeTest.DEEP);
        mayRefer = binding.model().attributes().stream()
                .anyMatch(attribute -> attribute.plural() == null && !(attribute.value() instanceof ValueModel.Basic));
        followsReferences = binding.model().attributes().stream()
                .anyMatch(attribute -> attribute.plural() == null
                        && !(attribute.value() instanceof ValueModel.Basic)
                        && (attribute.target() == null
                                || attribute.is(Attribute.Trait.EAGER)
                                || attribute.isKeptByTargets()));
    }

    @SuppressWarnings("unchecked") // each plan is given its own attribute's values
    private static Position position(EntityPersister persister, int index, @Nullable Attribute attribute) {
        Type type = persister.getPropertyTypes()[index];
        AttributeMapping mapped = persister.getAttributeMapping(index);
        // @Mutability may set an attribute's plan apart from its type's.
        MutabilityPlan<Object> plan = mapped instanceof BasicValuedModelPart
                ? (MutabilityPlan<Object>) mapped.getAttributeMetadata().getMutabilityPlan()
                : null;
        ChangeTest comparison = type.isAssociationType()
                ? ChangeTest.IDENTITY
                : plan == null || plan.isMutable() || type.isMutable() ? ChangeTest.DEEP : ChangeTest.EQUALITY;
        UnaryOperator<Object> copy =
                attribute == null || comparison != ChangeTest.DEEP || !persister.getPropertyUpdateability()[index]
                        ? null
                        : plan != null ? plan::deepCopy : value -> type.deepCopy(value, persister.getFactory());
        return attribute != null
                        && attribute.plural() == null
                        && !attribute.hasFormula()
                        && attribute.link() instanceof Link.ByProperty property
                        && attribute.value() instanceof ValueModel.Basic basic
                ? new Position(
                        attribute,
                        basic,
                        property.name().intern(),
                        basic.codec().readsAsIs() ? basic.codec().storedType() : null,
                        copy,
                        comparison)
                : new Position(attribute, null, "", null, copy, comparison);
    }

    public Position[] positions() {
        return positions;
    }

    /** Gives an instance its attributes' values. */
    public void fill(Object instance, Object[] state) {
        StateFields composed = fields;
        if (composed == null || !composed.fill(instance, state)) {
            persister.setValues(instance, state);
        }
        if (fills <= FILLS_BEFORE_COMPOSING && fills++ == FILLS_BEFORE_COMPOSING) {
            fields = StateFields.of(persister);
        }
    }

    /** Whether its fields alone show that an instance is as it was loaded. */
    public boolean isSurelyUnchanged(Object instance, Object id, Object[] loaded) {
        StateFields composed = fields;
        return composed != null && !changesInPlace && composed.holds(instance, id, loaded);
    }

    /** Whether some attribute may be or hold a relation to one entity. */
    public boolean mayRefer() {
        return mayRefer;
    }

    /** Whether loading an entity may load others, even if no graph or fetch profile asks for them. */
    public boolean followsReferences() {
        return followsReferences;
    }
}
