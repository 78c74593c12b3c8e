package dev.kindred.datastore.internal.table;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Conditions on columns as the keys, parents and filters that find their entities. These let through at least the rows
 * that meet the conditions, and whatever cannot be put to the datastore is simply left out.
 */
final class ScanFilters {
    /** More keys than this, from the lists for the parts of a composite id, are not worth multiplying out. */
    private static final int MAX_COMBINATIONS = 10_000;

    private static final Set<Class<?>> PLAIN =
            Set.of(Long.class, String.class, Boolean.class, Key.class, java.util.UUID.class, LocalDate.class);

    private final EntityTable table;
    private final EntityReader reader;
    private final Map<ColumnSource, PartialId> ids = new LinkedHashMap<>();
    final List<Filter> filters = new ArrayList<>();
    /** The references of the only entities that can match; null if the conditions name none. */
    @Nullable
    Set<Key> keys;
    /** The same for their parents. */
    @Nullable
    Set<Key> parents;

    boolean parentsAreLocated;

    /** The values that conditions allow for some parts of the id in one reference. */
    private record PartialId(ColumnAccess access, KeyFormat format, Map<Integer, List<Object>> parts) {}

    ScanFilters(EntityTable table, EntityReader reader, List<ColumnCondition> conditions) {
        this.table = table;
        this.reader = reader;
        for (ColumnCondition condition : conditions) {
            ColumnAccess access = ColumnAccess.of(table, condition.column());
            TableColumn column = table.columns().get(condition.column());
            boolean collatedId = access.id() != null && column.type().collation() != Collation.BINARY;
            if (!collatedId) {
                add(condition, access);
            } else if (condition instanceof ColumnCondition.OneOf oneOf
                    && column.copy() instanceof ColumnSource.TargetValue) {
                add(withStoredSpellings(oneOf, requireNonNull(access.id()), conditions), access);
            }
            if (access.id() != null && (collatedId || !access.id().format().keepsOrder())) {
                ColumnAccess copy = ColumnAccess.ofCopy(table, condition.column());
                // A copy in another reference is as exact as the first.
                if (!collatedId || copy.id() == null) {
                    add(condition, copy);
                }
            }
            if (condition instanceof ColumnCondition.OneOf oneOf) {
                addClasses(oneOf);
            }
        }
        ids.forEach(this::addReferences);
    }

    /** The commonest case, without the lists that the others need: one condition gives the whole id. Otherwise null. */
    static @Nullable Key onlyKey(EntityTable table, List<ColumnCondition> conditions) {
        if (conditions.size() != 1
                || !(conditions.get(0) instanceof ColumnCondition.OneOf oneOf)
                || oneOf.values().size() != 1) {
            return null;
        }
        ColumnAccess access = ColumnAccess.of(table, oneOf.column());
        Object value = oneOf.values().get(0);
        return value != null
                        && access.isOwnId()
                        && requireNonNull(access.id()).format().keepsOrder()
                        && table.columns().get(oneOf.column()).type().collation() == Collation.BINARY
                ? keyOrNull(access.id().format(), List.of(value))
                : null;
    }

    private void add(ColumnCondition condition, ColumnAccess access) {
        ColumnSource.IdPart id = access.id();
        String property = access.property();
        if (condition instanceof ColumnCondition.Bounded bounded) {
            if (property != null && access.takesBounds() && !(id != null && isNoId(bounded.bound()))) {
                filters.add(new Filter.Compare(
                        property,
                        bounded.operator(),
                        operand(
                                access,
                                id == null ? bounded.bound() : id.format().keyOf(List.of(bounded.bound())))));
            }
            return;
        }
        List<@Nullable Object> values = ((ColumnCondition.OneOf) condition).values();
        List<Object> present = new ArrayList<>(values.size());
        for (Object value : values) {
            if (value != null) {
                present.add(value);
            }
        }
        if (present.size() < values.size()) {
            if (property != null && access.exact() && !access.isOwnId() && values.size() == 1 && !isKey(property)) {
                filters.add(Filter.eq(property, null));
            }
        } else if (id != null) {
            ids.computeIfAbsent(id.reference(), unused -> new PartialId(access, id.format(), new HashMap<>()))
                    .parts()
                    .putIfAbsent(id.part(), present);
        } else if (property != null) {
            filters.add(oneOf(access, values));
        }
    }

    /** References hold an id as it was stored, which the target's copy of it tells. */
    private ColumnCondition withStoredSpellings(
            ColumnCondition.OneOf condition, ColumnSource.IdPart id, List<ColumnCondition> all) {
        Query targets =
                Query.kind(id.format().kind()).inNamespace(reader.namespace()).keysOnly();
        for (ColumnCondition each : all) {
            if (each instanceof ColumnCondition.OneOf oneOf
                    && table.columns().get(each.column()).copy() instanceof ColumnSource.TargetValue target
                    && target.reference().equals(id.reference())
                    && target.inTarget() instanceof ColumnSource.StoredProperty copy) {
                targets = targets.where(Filter.in(String.join(".", copy.path()), oneOf.values()));
            }
        }
        Set<@Nullable Object> spellings = new LinkedHashSet<>(condition.values());
        try (Stream<Entity> found = reader.operations().stream(targets)) {
            found.forEach(
                    target -> spellings.add(id.format().partsOf(target.key()).get(id.part())));
        }
        return new ColumnCondition.OneOf(condition.column(), new ArrayList<>(spellings));
    }

    private static boolean isKey(String property) {
        return property.equals(Query.KEY) || property.equals(Query.ID);
    }

    private static boolean isNoId(Object part) {
        return part instanceof Long number && number == Long.MIN_VALUE;
    }

    private @Nullable Object operand(ColumnAccess access, @Nullable Object value) {
        return value instanceof Key key && access.id() != null ? reader.inNamespace(key) : value;
    }

    private Filter oneOf(ColumnAccess access, Collection<?> values) {
        String property = requireNonNull(access.property());
        return values.size() == 1
                ? Filter.eq(property, operand(access, values.iterator().next()))
                : Filter.in(
                        property,
                        values.stream().map(value -> operand(access, value)).toList());
    }

    /** A condition on a discriminator picks classes. */
    private void addClasses(ColumnCondition.OneOf condition) {
        if (table.columns().get(condition.column()).source() instanceof ColumnSource.ByClass byClass
                && byClass.sources().values().stream().allMatch(ColumnSource.Constant.class::isInstance)
                && condition.values().stream().allMatch(Objects::nonNull)) {
            List<@Nullable String> classes = byClass.sources().entrySet().stream()
                    .filter(entry -> entry.getValue() instanceof ColumnSource.Constant constant
                            && constant.value() != null
                            && condition.values().contains(constant.value()))
                    .map(entry -> TableRow.classProperty(entry.getKey()))
                    .toList();
            if (classes.isEmpty()) {
                keys = Set.of();
            } else {
                filters.add(Filter.in(DeleteRule.CLASS_PROPERTY, classes));
            }
        }
    }

    private void addReferences(ColumnSource reference, PartialId id) {
        Set<Key> references = referencesIn(id);
        if (references == null) {
            return;
        }
        if (references.isEmpty()) {
            keys = references;
            return;
        }
        if (reference instanceof ColumnSource.Parent parent) {
            parents = references;
            parentsAreLocated = parent.located();
            return;
        }
        if (reference instanceof ColumnSource.OwnKey) {
            keys = references;
        }
        if (id.access().property() != null) {
            filters.add(oneOf(id.access(), references));
        }
    }

    /** The one value that a property has in every match; null if there is none, or if it may be stored in several ways. */
    @Nullable
    Object fixedValue(ColumnSource.StoredProperty property) {
        for (Filter filter : filters) {
            if (filter instanceof Filter.Compare compare
                    && compare.operator() == Filter.Operator.EQUAL
                    && compare.value() != null
                    && PLAIN.contains(compare.value().getClass())
                    && property.path().size() == 1
                    && property.path().get(0).equals(compare.property())) {
                return compare.value();
            }
        }
        return null;
    }

    /** Null unless every part is known. */
    private static @Nullable Set<Key> referencesIn(PartialId id) {
        List<List<Object>> combinations = List.of(List.of());
        for (int part = 0; part < id.format().parts().size(); part++) {
            List<Object> values = id.parts().get(part);
            if (values == null || (part > 0 && (long) combinations.size() * values.size() > MAX_COMBINATIONS)) {
                return null;
            }
            List<List<Object>> longer = new ArrayList<>();
            for (List<Object> start : combinations) {
                for (Object value : values) {
                    List<Object> next = new ArrayList<>(start);
                    next.add(value);
                    longer.add(next);
                }
            }
            combinations = longer;
        }
        Set<Key> references = new TreeSet<>();
        for (List<Object> parts : combinations) {
            Key key = keyOrNull(id.format(), parts);
            if (key != null && key.kind().equals(id.format().kind())) {
                references.add(key);
            }
        }
        return references;
    }

    /** No entity has an id that makes no key. */
    private static @Nullable Key keyOrNull(KeyFormat format, List<Object> parts) {
        try {
            return format.keyOf(parts);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
