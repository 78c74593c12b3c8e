package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Tagged;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes references to deleted entities out of an entity, wherever in its lists and embedded entities they lie. */
final class Referrers {
    private final Predicate<Object> isGone;
    private final DeleteRule.Action action;

    private Referrers(Predicate<Object> isGone, DeleteRule.Action action) {
        this.isGone = isGone;
        this.action = action;
    }

    /** @param keepsGaps whether the elements of a list keep their positions */
    static Entity cleared(Entity referrer, DeleteRule rule, Set<Key> targets, boolean keepsGaps) {
        DeleteRule.Action action = rule.action() == DeleteRule.Action.VACATE_ELEMENT && !keepsGaps
                ? DeleteRule.Action.REMOVE_ELEMENT
                : rule.action();
        Entity.Builder cleared =
                new Referrers(targets::contains, action).edit(referrer, rule.property(), referrer.toBuilder());
        for (String copy : rule.copies()) {
            new Referrers(value -> true, DeleteRule.Action.SET_NULL).edit(cleared.build(), copy, cleared);
        }
        return cleared.build();
    }

    /** A property's own name may have dots too, so each start of the path is tried. */
    private <B extends PropertyContainer.Builder<B>> B edit(PropertyContainer from, String path, B into) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('.', end - 1)) {
            String name = path.substring(0, end);
            if (from.has(name)) {
                into.set(
                        name,
                        edited(from.get(name), end == path.length() ? null : path.substring(end + 1)),
                        from.isIndexed(name));
            }
        }
        return into;
    }

    private @Nullable Object edited(@Nullable Object value, @Nullable String rest) {
        if (value instanceof List<?> list) {
            return edited(list, rest);
        }
        if (value instanceof Tagged tagged) {
            return new Tagged(tagged.meaning(), edited(tagged.value(), rest), tagged.indexed());
        }
        if (rest != null && value instanceof EmbeddedEntity embedded) {
            EmbeddedEntity after = edit(embedded, rest, embedded.toBuilder()).build();
            return !after.equals(embedded)
                            && after.key() == null
                            && after.properties().values().stream().allMatch(Objects::isNull)
                    ? null
                    : after;
        }
        return rest == null && value != null && isGone.test(value) ? null : value;
    }

    private @Nullable Object edited(List<?> list, @Nullable String rest) {
        List<@Nullable Object> kept = new ArrayList<>();
        for (Object element : list) {
            Object after = edited(element, rest);
            if (action == DeleteRule.Action.SET_NULL || Objects.equals(after, element)) {
                kept.add(after);
            } else if (action == DeleteRule.Action.VACATE_ELEMENT) {
                kept.add(null);
            }
        }
        while (action == DeleteRule.Action.VACATE_ELEMENT && !kept.isEmpty() && kept.get(kept.size() - 1) == null) {
            kept.remove(kept.size() - 1);
        }
        return kept.isEmpty() && !list.isEmpty() ? null : kept;
    }
}
