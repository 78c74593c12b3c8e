package dev.kindred.internal.hibernate.mapping;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.hibernate.metamodel.mapping.BasicEntityIdentifierMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.property.access.spi.GetterFieldImpl;
import org.hibernate.property.access.spi.PropertyAccess;
import org.hibernate.property.access.spi.SetterFieldImpl;
import org.jspecify.annotations.Nullable;

/**
 * Fills and compares all the fields of an instance at once. The accessors of a class are composed into one method handle, which the JIT
 * compiles as if it were written out, where Hibernate would make a reflective call for each field and box each number.
 */
public final class StateFields {
    /** The JIT gives up on much larger handles. */
    private static final int MOST_FIELDS = 100;

    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodHandle ELEMENT = MethodHandles.arrayElementGetter(Object[].class);

    /** Takes an instance and its state. */
    private final MethodHandle fill;

    /** Takes an instance and its state. */
    private final MethodHandle holdsState;

    /** Takes an instance and its id. */
    private final MethodHandle holdsId;

    private StateFields(Field id, List<Field> state) throws ReflectiveOperationException {
        MethodHandle setters = MethodHandles.empty(methodType(void.class, Object.class, Object[].class));
        MethodHandle no = answering(false);
        MethodHandle tests = answering(true);
        for (int i = 0; i < state.size(); i++) {
            MethodHandle element = MethodHandles.insertArguments(ELEMENT, 1, i);
            MethodHandle setter =
                    LOOKUP.unreflectSetter(state.get(i)).asType(methodType(void.class, Object.class, Object.class));
            setters = MethodHandles.foldArguments(setters, MethodHandles.filterArguments(setter, 1, element));
            tests = MethodHandles.guardWithTest(
                    MethodHandles.filterArguments(holds(state.get(i)), 1, element), tests, no);
        }
        this.fill = setters;
        this.holdsState = tests;
        this.holdsId = holds(id);
    }

    /** Null unless Hibernate reads and writes the id and every attribute as a plain field. */
    static @Nullable StateFields of(EntityPersister persister) {
        Field id = persister.getIdentifierMapping() instanceof BasicEntityIdentifierMapping basic
                ? fieldOf(basic.getPropertyAccess())
                : null;
        List<Field> state = IntStream.range(0, persister.getNumberOfAttributeMappings())
                .mapToObj(i -> fieldOf(persister.getAttributeMapping(i).getPropertyAccess()))
                .filter(Objects::nonNull)
                .toList();
        try {
            return id == null
                            || persister.isInstrumented()
                            || state.size() != persister.getNumberOfAttributeMappings()
                            || state.size() > MOST_FIELDS
                    ? null
                    : new StateFields(id, state);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    private static @Nullable Field fieldOf(PropertyAccess access) {
        return access.getGetter() instanceof GetterFieldImpl getter
                        && access.getSetter() != null
                        && access.getSetter().getClass() == SetterFieldImpl.class
                        && getter.getMember() instanceof Field field
                ? field
                : null;
    }

    private static MethodHandle answering(boolean answer) {
        return MethodHandles.dropArguments(
                MethodHandles.constant(boolean.class, answer), 0, Object.class, Object[].class);
    }

    /** The test whether an instance's field holds a given object, or a number that equals it. */
    private static MethodHandle holds(Field field) throws ReflectiveOperationException {
        Class<?> type = field.getType();
        Class<?> compared = type == long.class || type == int.class || type == boolean.class ? type : Object.class;
        MethodHandle test = LOOKUP.findStatic(
                StateFields.class,
                type.isPrimitive() && compared == Object.class ? "isEqual" : "isSame",
                methodType(boolean.class, compared, Object.class));
        return MethodHandles.filterArguments(
                test, 0, LOOKUP.unreflectGetter(field).asType(methodType(compared, Object.class)));
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isSame(@Nullable Object value, @Nullable Object loaded) {
        return value == loaded;
    }

    static boolean isSame(long value, @Nullable Object loaded) {
        return loaded instanceof Long other && value == other;
    }

    static boolean isSame(int value, @Nullable Object loaded) {
        return loaded instanceof Integer other && value == other;
    }

    static boolean isSame(boolean value, @Nullable Object loaded) {
        return loaded instanceof Boolean other && value == other;
    }

    static boolean isEqual(Object value, @Nullable Object loaded) {
        return value.equals(loaded);
    }

    /** False if some value does not fit its field, for which Hibernate's own setter has the message. */
    public boolean fill(Object instance, Object[] state) {
        try {
            fill.invokeExact(instance, state);
            return true;
        } catch (ClassCastException | NullPointerException e) {
            return false;
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Whether the fields hold these very objects. */
    public boolean holds(Object instance, Object id, Object[] state) {
        try {
            return (boolean) holdsId.invokeExact(instance, id) && (boolean) holdsState.invokeExact(instance, state);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable e) {
        if (e instanceof Error error) {
            throw error;
        }
        return e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
    }
}
