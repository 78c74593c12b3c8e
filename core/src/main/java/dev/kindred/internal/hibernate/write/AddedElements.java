package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.load.FetchPlan;
import dev.kindred.internal.hibernate.load.Loader;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.CollectionUse;
import dev.kindred.internal.hibernate.session.CollectionUses;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.hibernate.session.Watched;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.RelatedEntities;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Compares what a transaction has added to one collection with what others have done to it meanwhile. */
final class AddedElements {
    private static final ClassValue<Boolean> EQUAL_BY_IDENTITY = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Stream.of(type.getMethods())
                    .noneMatch(
                            method -> method.getName().equals("equals") && method.getDeclaringClass() != Object.class);
        }
    };

    private final PersistentCollection<?> collection;
    private final CollectionUse use;
    private final UnitOfWork work;
    private final SharedSessionContractImplementor session;
    private final CollectionBinding binding;
    private final Plural plural;

    AddedElements(PersistentCollection<?> collection, UnitOfWork work, SharedSessionContractImplementor session) {
        this.collection = collection;
        this.use = collection instanceof Watched watched ? watched.use() : new CollectionUse();
        this.work = work;
        this.session = session;
        this.binding = SessionWork.mapping(session).collection(collection.getRole());
        this.plural = binding.plural();
    }

    /** Whether an entity that another transaction adds could be the same element, or have the same key. */
    boolean canClash() {
        return (plural.shape() == Plural.Shape.MAP && !use.added().isEmpty())
                || (plural.shape() == Plural.Shape.SET
                        && (use.hasFoundPresent()
                                || (collection instanceof SortedSet
                                        && !use.added().isEmpty())
                                || !use.added().stream()
                                        .allMatch(element ->
                                                element == null || EQUAL_BY_IDENTITY.get(element.getClass()))));
    }

    /** For a list in the owner: the stored one with this transaction's changes; null if the two clash. */
    @Nullable
    List<?> mergedList(List<?> before, List<?> after, List<?> stored) {
        if (stored.equals(before)) {
            return after;
        }
        Map<@Nullable Object, @Nullable Object> old = byIdentity(before);
        Map<@Nullable Object, @Nullable Object> own = byIdentity(after);
        Map<@Nullable Object, @Nullable Object> theirs = byIdentity(stored);
        Set<@Nullable Object> touched = new LinkedHashSet<>(own.keySet());
        touched.removeIf(identity -> old.containsKey(identity) && Objects.equals(old.get(identity), own.get(identity)));
        if (plural.hasEntries()) {
            touched.addAll(addedKeys());
        }
        if (!own.keySet().containsAll(old.keySet())) {
            return null;
        }
        if (plural.shape() == Plural.Shape.BAG || plural.shape() == Plural.Shape.LIST) {
            boolean appends = after.size() >= before.size()
                    && after.subList(0, before.size()).equals(before);
            boolean repeats = binding.attribute().is(Attribute.Trait.DISTINCT_ELEMENTS)
                    && touched.stream().anyMatch(theirs::containsKey);
            return appends && !repeats
                    ? Stream.<@Nullable Object>concat(
                                    stored.stream(), after.stream().skip(before.size()))
                            .toList()
                    : null;
        }
        if (touched.stream()
                        .anyMatch(identity -> theirs.containsKey(identity) != old.containsKey(identity)
                                || !Objects.equals(theirs.get(identity), old.get(identity)))
                || (use.hasFoundPresent() && !theirs.keySet().containsAll(old.keySet()))) {
            return null;
        }
        // Only the values themselves could tell which of them a comparator takes for the same.
        if (binding.attribute().target() == null
                && collection instanceof SortedSet<?> sorted
                && (sorted.comparator() != null || !(binding.attribute().value() instanceof ValueModel.Basic))) {
            return null;
        }
        if (binding.attribute().target() != null && !plural.hasEntries() && canClash()) {
            List<Key> newcomers = theirs.keySet().stream()
                    .filter(item -> !old.containsKey(item) && item instanceof Key)
                    .map(Key.class::cast)
                    .toList();
            if (clashesWith(List.copyOf(work.at(Isolation.READ_COMMITTED, () -> work.load(newcomers))
                    .values()))) {
                return null;
            }
        }
        touched.stream().filter(own::containsKey).forEach(identity -> theirs.put(identity, own.get(identity)));
        return new ArrayList<>(theirs.values());
    }

    private Map<@Nullable Object, @Nullable Object> byIdentity(List<?> list) {
        Map<@Nullable Object, @Nullable Object> items = new LinkedHashMap<>();
        list.forEach(item -> items.put(
                plural.hasEntries() && item instanceof EmbeddedEntity entry ? entry.get(Plural.ENTRY_KEY) : item,
                item));
        return items;
    }

    private Set<@Nullable Object> addedKeys() {
        ValueModel model = plural.keyAttribute().isEmpty()
                ? requireNonNull(plural.key())
                : Attribute.last(plural.keyAttribute()).value();
        Set<@Nullable Object> keys = new HashSet<>();
        use.added()
                .forEach(key -> keys.add(
                        ColumnRules.of(model).fit(StoredForms.of(session).toStored(model, key), null)));
        return keys;
    }

    /** For children, whose query is still guarded: guards them as they are now, or gives false if they clash. */
    boolean catchUpWithChildren(Key owner) {
        CollectionUses uses = SessionWork.of(session).collections();
        if (!(binding.attribute().link() instanceof Link.Children)
                || !(collection instanceof Watched watched)
                || !uses.unguard(watched)) {
            return true;
        }
        ClassModel target = requireNonNull(binding.attribute().target());
        Map<Key, Entity> stored = new HashMap<>();
        uses.noteGuard(
                watched,
                work.transaction()
                        .guards()
                        .revocably(() -> RelatedEntities.of(
                                        work,
                                        binding.attribute(),
                                        binding.owner().model().kind(),
                                        List.of(owner))
                                .values()
                                .forEach(children -> children.forEach(
                                        child -> stored.put(target.kind().referenceTo(child.key()), child)))));
        Set<Key> known = Elements.of(collection).stream()
                .filter(Objects::nonNull)
                .map(element -> StoredForms.of(session).reference(target, element))
                .collect(Collectors.toSet());
        if (use.hasFoundPresent() && !stored.keySet().containsAll(known)) {
            return false;
        }
        stored.keySet().removeAll(known);
        return !clashesWith(List.copyOf(stored.values()));
    }

    /** A set that tells elements apart as the collection does. */
    @SuppressWarnings("unchecked") // it gets only elements of the collection's type
    private Set<@Nullable Object> emptySet() {
        return collection instanceof SortedSet<?> sorted
                ? new TreeSet<>((Comparator<Object>) sorted.comparator())
                : new HashSet<>();
    }

    /** Only its instance can tell whether an entity equals an added one. */
    private boolean clashesWith(List<Entity> newcomers) {
        if (plural.shape() != Plural.Shape.MAP) {
            Set<@Nullable Object> added = emptySet();
            added.addAll(use.added());
            return new Loader(session, work, null)
                    .entities(newcomers, FetchPlan.NONE).stream().anyMatch(added::contains);
        }
        KindModel kind = requireNonNull(binding.attribute().target()).kind();
        Set<@Nullable Object> keys = addedKeys();
        return newcomers.stream()
                .anyMatch(entity -> keys.contains(
                        plural.keyProperty() != null
                                ? entity.get(plural.keyProperty())
                                : Attribute.read(plural.keyAttribute(), kind, entity, entity)));
    }
}
