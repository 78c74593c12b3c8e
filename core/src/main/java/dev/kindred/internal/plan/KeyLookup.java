package dev.kindred.internal.plan;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.spill.ExternalSorter;
import dev.kindred.internal.model.KindModel;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The entities that a condition names outright, as in {@code id = :id} or {@code post in :posts}.
 *
 * @param values gives one value, or {@link ValueList}
 * @param areIds whether the values are ids rather than references
 */
record KeyLookup(Expr condition, Expr values, KindModel kind, boolean areIds) {
    /**
     * The keys to which one of the conditions ties a reference, preferring a single one; null if none does.
     *
     * @param kindOf gives the kind for the expression that is the reference, and null for any other
     */
    static @Nullable KeyLookup find(List<Expr> conditions, BitSet known, Function<Expr, @Nullable KindModel> kindOf) {
        KeyLookup found = null;
        for (Expr condition : conditions) {
            for (Equality equality : Equality.in(condition, known)) {
                boolean areIds = equality.unknown() instanceof Expr.Id;
                KindModel kind =
                        kindOf.apply(areIds ? equality.unknown().operands().get(0) : equality.unknown());
                if (kind != null && (found == null || (!found.isSingle() && !equality.many()))) {
                    found = new KeyLookup(condition, equality.known(), kind, areIds);
                }
            }
        }
        return found;
    }

    boolean isSingle() {
        return condition instanceof BooleanExpr.Compare;
    }

    Set<Key> references(Object[] row, ExecutionState state) {
        Set<Key> references = new LinkedHashSet<>();
        for (Object value : ValueList.valuesOf(values.eval(row, state))) {
            Key reference = referenceOf(value);
            if (reference != null) {
                references.add(reference);
            }
        }
        return references;
    }

    /** Null if the value can name no entity of the kind. */
    @Nullable
    Key referenceOf(@Nullable Object value) {
        Object reference = areIds && value != null ? Column.referenceTo(kind, value) : value;
        return reference instanceof Key key && key.kind().equals(kind.name()) ? key : null;
    }

    /** Whether there are too many for {@link #references}. */
    boolean isLarge(Object[] row, ExecutionState state) {
        return !isSingle() && ValueList.isLarge(values.eval(row, state));
    }

    /** Any number of references, in order and each once, as rows of one value. */
    Rows sorted(Object[] row, ExecutionState state) {
        Object all = values.eval(row, state);
        Iterator<?> each = all instanceof ValueList many
                ? many.iterator()
                : ValueList.valuesOf(all).iterator();
        Rows references = () -> each.hasNext() ? new Object[] {referenceOf(each.next())} : null;
        return references
                .filter(reference -> reference[0] != null)
                .sortedBy(new ExternalSorter(state.budget(), Comparator.comparing(reference -> (Key) reference[0]))
                        .distinct());
    }
}
