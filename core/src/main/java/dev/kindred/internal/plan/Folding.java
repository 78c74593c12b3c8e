package dev.kindred.internal.plan;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the form in which a value is compared, where it is or holds text that has a {@link Collation}. */
public sealed interface Folding {
    static Folding none() {
        return new OfText(Collation.BINARY, false);
    }

    /** For text that stays exact whatever it is compared with. */
    static Folding exact() {
        return new OfText(Collation.BINARY, true);
    }

    @Nullable
    Object apply(@Nullable Object value);

    /** The collation of a single value. */
    default Collation collation() {
        return Collation.BINARY;
    }

    default boolean changesNothing() {
        return this instanceof OfText text && text.collation == Collation.BINARY;
    }

    /** The expression, as it is compared. */
    default Expr of(Expr value) {
        return changesNothing() ? value : new Expr.Folded(value, this);
    }

    /** A form that equals another's exactly if the values do. */
    default @Nullable Object identity(@Nullable Object value) {
        return SqlComparator.identity(apply(value));
    }

    default int compare(@Nullable Object a, @Nullable Object b) {
        return SqlComparator.compare(apply(a), apply(b));
    }

    /** How values of the two compare with each other: as one of them states, or else in the way that ignores more. */
    default Folding with(Folding other) {
        if (this instanceof OfText a && other instanceof OfText b) {
            return a.stated != b.stated ? (a.stated ? a : b) : a.collation.compareTo(b.collation) >= 0 ? a : b;
        }
        if (this instanceof OfTuple a && other instanceof OfTuple b && a.items.size() == b.items.size()) {
            return ofTuple(IntStream.range(0, a.items.size())
                    .mapToObj(i -> a.items.get(i).with(b.items.get(i)))
                    .toList());
        }
        return changesNothing() ? other : this;
    }

    static Folding of(@Nullable ValueModel model) {
        if (model instanceof ValueModel.Embedded embedded) {
            Map<String, Folding> properties = new HashMap<>();
            embedded.attributes().forEach(attribute -> properties.put(attribute.storedName(), of(attribute.value())));
            properties.values().removeIf(Folding::changesNothing);
            return properties.isEmpty() ? none() : new OfEmbeddable(properties);
        }
        return model instanceof ValueModel.Basic basic ? new OfText(basic.collation(), false) : none();
    }

    static Folding ofTuple(List<Folding> items) {
        return items.stream().allMatch(Folding::changesNothing) ? none() : new OfTuple(items);
    }

    /** Text, or a list of texts. */
    record OfText(@Override Collation collation, boolean stated) implements Folding {
        @Override
        public @Nullable Object apply(@Nullable Object value) {
            return collation != Collation.BINARY && value instanceof List<?> list
                    ? list.stream().map(collation::apply).toList()
                    : collation.apply(value);
        }
    }

    /** A tuple, whose first items each have their own. */
    record OfTuple(List<Folding> items) implements Folding {
        @Override
        public @Nullable Object apply(@Nullable Object value) {
            if (!(value instanceof List<?> tuple)) {
                return value;
            }
            Object[] folded = tuple.toArray();
            Arrays.setAll(folded, i -> i < items.size() ? items.get(i).apply(folded[i]) : folded[i]);
            return Arrays.asList(folded);
        }
    }

    /** An embeddable, some of whose properties have their own. */
    record OfEmbeddable(Map<String, Folding> properties) implements Folding {
        @Override
        public @Nullable Object apply(@Nullable Object value) {
            if (!(value instanceof EmbeddedEntity embedded)) {
                return value;
            }
            EmbeddedEntity.Builder folded = embedded.toBuilder();
            properties.forEach((name, folding) -> folded.set(name, folding.apply(embedded.get(name))));
            return folded.build();
        }
    }
}
