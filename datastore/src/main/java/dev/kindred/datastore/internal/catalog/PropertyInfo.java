package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Values;
import dev.kindred.datastore.internal.codec.ValueType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog holds for one property of a kind. Facts and types are added by the commit that makes them true, so a
 * planner that does not see one can rely on its absence.
 *
 * @param id the number that stands for the name in bodies
 * @param indexId the number of the property's own index
 * @param types one bit for each {@link ValueType#tag} that was written
 * @param recount while the types are being counted anew, and so may lack some, the catalog version that began it; else 0
 * @param keepsNull whether the default stands only for a missing property, and not for a null too
 * @param numbers the class in which queries and declared indexes see its numbers; null leaves each in its own
 */
public record PropertyInfo(
        String name,
        int id,
        int indexId,
        int facts,
        int types,
        long recount,
        @Nullable String referencedKind,
        @Nullable Object defaultValue,
        boolean keepsNull,
        @Nullable ValueType numbers) {
    /** Some entity lacks it. */
    public static final int MISSING = 1;

    /** Some value has no entry in the property's own index. */
    public static final int UNINDEXED = 2;

    /** Some entity has several values. */
    public static final int MULTIPLE = 4;

    /** Some unindexed value is an embedded entity, of whose properties the catalog knows nothing. */
    public static final int HIDES = 8;

    /** The property's own index gets no more entries, because a declared one has replaced it, or will on demand. */
    public static final int RETIRED = 16;

    /** Some value was written as indexed. */
    public static final int INDEXED = 32;

    /** Declared: it gets an index once queries need one. */
    public static final int ON_DEMAND = 64;

    /** Declared: it holds one plain value, and never a list. */
    public static final int SINGLE = 128;

    /** The facts that a declaration sets, rather than a write. */
    static final int DECLARED = ON_DEMAND | SINGLE;

    /** The classes of numbers, each wider than the one before. */
    static final List<ValueType> NUMBERS = List.of(ValueType.LONG, ValueType.DOUBLE, ValueType.DECIMAL);

    /** Entities find a property fastest under the very string that they were made with. */
    public PropertyInfo {
        name = name.intern();
    }

    /** Whether any of the facts holds. */
    public boolean has(int anyOf) {
        return (facts & anyOf) != 0;
    }

    /** Whether the property's own index may have entries. */
    public boolean hasOwnEntries() {
        return (facts & (INDEXED | RETIRED)) == INDEXED;
    }

    /** Whether some entity may have a value of the type. */
    public boolean hasHeld(ValueType type) {
        return (types & 1 << type.tag) != 0 || recount != 0;
    }

    /** The type of all its values that are not null, its default included; null if there are several. */
    public @Nullable ValueType onlyType() {
        int held = (types | (1 << requireNonNull(ValueType.of(defaultValue)).tag)) & ~(1 << ValueType.NULL.tag);
        return recount != 0 || Integer.bitCount(held) > 1
                ? null
                : held == 0 ? ValueType.NULL : ValueType.ofTag(Integer.numberOfTrailingZeros(held));
    }

    /** Whether an entity has, or may come to have, several values. */
    public boolean mayBeList() {
        return has(MULTIPLE) || (has(ON_DEMAND) && !has(SINGLE));
    }

    /** Whether some entity may have a value that is neither null nor fit to be read as the type. */
    boolean mayMisfit(ValueType type) {
        return Stream.of(ValueType.values()).anyMatch(held -> hasHeld(held) && !fits(held, type));
    }

    /** Numbers of all classes compare with each other; whether one fits a field shows when it is loaded. */
    public static boolean fits(ValueType held, ValueType type) {
        return held == type || held == ValueType.NULL || (NUMBERS.contains(held) && NUMBERS.contains(type));
    }

    /** Whether queries may see some number in another class than it is stored in. */
    public boolean convertsNumbers() {
        return numbers != null && NUMBERS.stream().anyMatch(held -> held != numbers && hasHeld(held));
    }

    /** A value as queries see it. */
    public @Nullable Object compared(@Nullable Object value) {
        return numbers != null && value instanceof Number number ? Values.comparedAs(numbers.javaType, number) : value;
    }

    /** As it stands once its kind is empty. */
    PropertyInfo unwritten() {
        return with((facts & DECLARED) | (has(ON_DEMAND) ? RETIRED : 0), 0).recounting(0, 0);
    }

    PropertyInfo named(String other) {
        return new PropertyInfo(
                other, id, indexId, facts, types, recount, referencedKind, defaultValue, keepsNull, numbers);
    }

    PropertyInfo with(int newFacts, int newTypes) {
        return new PropertyInfo(
                name, id, indexId, newFacts, newTypes, recount, referencedKind, defaultValue, keepsNull, numbers);
    }

    PropertyInfo recounting(long version, int newTypes) {
        return new PropertyInfo(
                name, id, indexId, facts, newTypes, version, referencedKind, defaultValue, keepsNull, numbers);
    }

    PropertyInfo referringTo(@Nullable String kind) {
        return new PropertyInfo(name, id, indexId, facts, types, recount, kind, defaultValue, keepsNull, numbers);
    }

    PropertyInfo withDefault(@Nullable Object value, boolean onlyWhenMissing) {
        return new PropertyInfo(
                name,
                id,
                indexId,
                facts,
                types,
                recount,
                referencedKind,
                value,
                value != null && onlyWhenMissing,
                numbers);
    }

    PropertyInfo withNumbers(@Nullable ValueType type) {
        return new PropertyInfo(
                name, id, indexId, facts, types, recount, referencedKind, defaultValue, keepsNull, type);
    }
}
