package dev.kindred.internal.hibernate.load;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.internal.fragment.CollectionSql;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredElement;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.hibernate.session.Watched;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.StoredValues;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.RelatedEntities;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/** Loads collections for a {@link Loader}: all that are wanted of one attribute are read together. */
final class CollectionLoads {
    private final Loader loader;
    private final SharedSessionContractImplementor session;
    private final PersistenceContext context;
    private final UnitOfWork work;
    private final Mapping mapping;
    private final SessionFragments fragments;
    /** In batches of one attribute each. */
    private List<List<PendingLoad>> wanted = Collections.emptyList();

    private Map<List<Object>, Included> included = Collections.emptyMap();
    private List<Read> read = Collections.emptyList();
    private @Nullable PersistentCollection<?> first;
    private @Nullable Set<PersistentCollection<?>> seen;

    /** Whether a collection that an instance is to get may be in the session already, although that instance was not. */
    private final boolean sessionHadCollections;

    private record PendingLoad(
            PersistentCollection<?> collection,
            CollectionBinding binding,
            @Nullable EntityEntry owner,
            Key ownerReference,
            FetchPlan plan) {}

    /** The elements of an owner's collection that a query has joined. */
    private record Included(Entity owner, Set<Object> elements) {}

    private record Read(PendingLoad wanted, List<StoredElement> items) {}

    CollectionLoads(
            Loader loader,
            SharedSessionContractImplementor session,
            UnitOfWork work,
            Mapping mapping,
            SessionFragments fragments) {
        this.loader = loader;
        this.fragments = fragments;
        this.session = session;
        this.context = session.getPersistenceContextInternal();
        this.work = work;
        this.mapping = mapping;
        this.sessionHadCollections = context.getCollectionEntriesSize() > 0;
    }

    /** The lazy collection for an attribute of an instance that is being filled; null if the column that it refers to is. */
    @Nullable
    Object wrapper(Attribute attribute, Loader.Admitted owner, Hydration hydration) {
        CollectionPersister persister = mapping.collection(attribute).persister();
        org.hibernate.type.CollectionType type = persister.getCollectionType();
        Object key = owner.id();
        if (!type.useLHSPrimaryKey()) {
            key = hydration.uniqueKey(owner.binding(), owner.stored(), type.getLHSPropertyName());
        }
        if (key == null) {
            return null;
        }
        boolean mayExist = sessionHadCollections || !type.useLHSPrimaryKey();
        PersistentCollection<?> watched = session.isStateless()
                        || (mayExist && context.getCollection(session.generateCollectionKey(persister, key)) != null)
                ? null
                : Watched.create(type, session);
        if (watched != null) {
            watched.setOwner(owner.instance());
            context.addUninitializedCollection(persister, watched, key);
        }
        Object value = watched != null ? watched : type.getCollection(key, session, owner.instance(), false);
        if (owner.readOnly()
                && value instanceof PersistentCollection<?> collection
                && context.getCollectionEntry(collection) != null) {
            context.getCollectionEntry(collection).setReadOnly(true, collection);
        }
        if (loader.profiles.isEager(attribute) && value instanceof PersistentCollection<?> collection) {
            want(collection, FetchPlan.NONE);
        }
        return value;
    }

    void want(PersistentCollection<?> collection, FetchPlan plan) {
        PendingLoad want = wanted(collection, plan);
        if (want != null) {
            batchOf(want.binding().attribute()).add(want);
        }
    }

    private List<PendingLoad> batchOf(Attribute attribute) {
        for (int i = 0; i < wanted.size(); i++) {
            if (wanted.get(i).get(0).binding().attribute().equals(attribute)) {
                return wanted.get(i);
            }
        }
        List<PendingLoad> batch = new ArrayList<>(1);
        wanted = Mutable.list(wanted);
        wanted.add(batch);
        return batch;
    }

    /** Most loads want one collection, which is not worth a table. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isNew(PersistentCollection<?> collection) {
        if (first == null || first == collection) {
            boolean unseen = first == null;
            first = collection;
            return unseen;
        }
        seen = seen != null ? seen : Collections.newSetFromMap(new IdentityHashMap<>(2));
        return seen.add(collection);
    }

    private @Nullable PendingLoad wanted(PersistentCollection<?> collection, FetchPlan plan) {
        if (collection.wasInitialized() || !isNew(collection)) {
            return null;
        }
        CollectionBinding binding = mapping.collection(collection.getRole());
        Key reference = binding.persister().getCollectionType().useLHSPrimaryKey()
                ? binding.owner().reference(collection.getKey())
                : StoredForms.of(session).reference(binding.owner().model(), collection.getOwner());
        // A collection that was handed to another entity is still loaded from the one that it came from.
        EntityEntry owner = context.getEntry(collection.getOwner());
        boolean same = owner != null && reference.equals(binding.owner().referenceOrNull(owner.getId()));
        return new PendingLoad(collection, binding, same ? owner : null, reference, plan);
    }

    void include(Attribute attribute, Entity owner, @Nullable Object element) {
        Key reference = mapping.of(owner).model().kind().referenceTo(owner.key());
        included = Mutable.map(included);
        Included known = included.computeIfAbsent(
                List.of(attribute, reference), unused -> new Included(owner, new LinkedHashSet<>()));
        if (element != null) {
            known.elements().add(element);
        }
    }

    /** Reads a collection that a query has filtered, and says whether it is one. */
    private boolean readIncluded(PendingLoad want) {
        Included filter = included.get(List.of(want.binding().attribute(), want.ownerReference()));
        if (filter == null) {
            return false;
        }
        if (want.binding().attribute().property() == null) {
            accept(
                    want,
                    linked(
                            want,
                            filter.elements().stream().map(Entity.class::cast).toList()));
            return true;
        }
        Map<@Nullable Object, StoredElement> rest = new LinkedHashMap<>();
        listed(want, filter.owner())
                .forEach(item -> rest.put(item.key() instanceof Tagged tagged ? tagged.value() : item.key(), item));
        List<StoredElement> items = filter.elements().stream()
                .map(rest::remove)
                .filter(Objects::nonNull)
                .toList();
        accept(want, withEntities(items, targets(want.binding().attribute(), List.of(items))));
        BeforeImage.filteredOut(want.owner(), want.binding().attribute()).addAll(rest.values());
        return true;
    }

    boolean hasWanted() {
        return !wanted.isEmpty();
    }

    /** Reads what is wanted and admits its entities. Says whether there was anything. */
    boolean readWanted() {
        if (wanted.isEmpty()) {
            return false;
        }
        List<List<PendingLoad>> batches = wanted;
        wanted = Collections.emptyList();
        for (List<PendingLoad> batch : batches) {
            if (!included.isEmpty() && batch.removeIf(this::readIncluded) && batch.isEmpty()) {
                continue;
            }
            if (batch.get(0).binding().attribute().property() != null) {
                readLists(batch);
            } else {
                readLinked(batch);
            }
        }
        return true;
    }

    /** Outside a transaction nothing newer is owed than the owner itself, so its own copy saves a round trip. */
    private List<@Nullable Entity> owners(List<PendingLoad> batch) {
        List<@Nullable Entity> owners = new ArrayList<>(batch.size());
        List<Key> toRead = new ArrayList<>(batch.size());
        for (PendingLoad want : batch) {
            Entity seenOwner = session.isTransactionInProgress() ? null : BeforeImage.by(want.owner());
            owners.add(seenOwner);
            if (seenOwner == null) {
                toRead.add(want.ownerReference());
            }
        }
        Map<Key, Entity> stored = toRead.isEmpty() ? Map.of() : work.load(toRead);
        for (int i = 0; i < batch.size(); i++) {
            if (owners.get(i) == null) {
                owners.set(i, stored.get(batch.get(i).ownerReference()));
            }
        }
        return owners;
    }

    private void readLists(List<PendingLoad> batch) {
        List<@Nullable Entity> owners = owners(batch);
        List<List<StoredElement>> lists = new ArrayList<>(batch.size());
        for (int i = 0; i < batch.size(); i++) {
            lists.add(listed(batch.get(i), owners.get(i)));
        }
        Map<Key, Entity> entities = targets(batch.get(0).binding().attribute(), lists);
        for (int i = 0; i < batch.size(); i++) {
            accept(batch.get(i), withEntities(lists.get(i), entities));
        }
    }

    private Map<Key, Entity> targets(Attribute attribute, List<List<StoredElement>> lists) {
        return attribute.target() == null
                ? Map.of()
                : work.load(lists.stream()
                        .flatMap(List::stream)
                        .map(StoredElement::value)
                        .filter(Key.class::isInstance)
                        .map(Key.class::cast)
                        .distinct()
                        .toList());
    }

    private static List<StoredElement> withEntities(List<StoredElement> items, Map<Key, Entity> entities) {
        return entities.isEmpty()
                ? items
                : items.stream()
                        .map(item -> new StoredElement(
                                item.key(), item.value(), item.value() instanceof Key key ? entities.get(key) : null))
                        .toList();
    }

    private List<StoredElement> listed(PendingLoad want, @Nullable Entity owner) {
        CollectionBinding binding = want.binding();
        Object stored = owner == null
                ? null
                : Attribute.read(binding.path(), binding.owner().model().kind(), owner, owner);
        if (owner != null && !Objects.equals(owner, BeforeImage.by(want.owner()))) {
            BeforeImage.set(want.owner(), binding.path(), stored);
        }
        return CollectionContents.listed(binding.plural(), stored);
    }

    private void readLinked(List<PendingLoad> batch) {
        CollectionBinding binding = batch.get(0).binding();
        List<Key> references = new ArrayList<>(batch.size());
        batch.forEach(want -> references.add(want.ownerReference()));
        Map<Key, Key> located = binding.attribute().link() instanceof Link.Children
                        && binding.owner().model().kind().isLocated()
                ? work.locate(references)
                : null;
        List<Map<Key, List<Entity>>> found = new ArrayList<>(1);
        Runnable unguard = work.transaction()
                .guards()
                .revocably(() -> found.add(RelatedEntities.of(
                        work,
                        binding.attribute(),
                        binding.owner().model().kind(),
                        located == null ? references : located.values())));
        if (batch.size() == 1
                && batch.get(0).collection() instanceof Watched watched
                && session.isTransactionInProgress()) {
            SessionWork.of(session).collections().noteGuard(watched, unguard);
        }
        for (PendingLoad want : batch) {
            Key key = located == null ? want.ownerReference() : located.get(want.ownerReference());
            accept(want, linked(want, key == null ? List.of() : found.get(0).getOrDefault(key, List.of())));
        }
    }

    private static List<StoredElement> linked(PendingLoad want, List<Entity> elements) {
        Plural plural = want.binding().plural();
        KindModel kind = requireNonNull(want.binding().attribute().target()).kind();
        long base = want.binding().firstPosition();
        List<StoredElement> items = new ArrayList<>(elements.size());
        for (Entity element : elements) {
            Object key = plural.keyProperty() == null ? null : element.get(plural.keyProperty());
            items.add(new StoredElement(
                    plural.shape() == Plural.Shape.LIST && key instanceof Long position
                            ? (Object) (position - base)
                            : key,
                    kind.referenceTo(element.key()),
                    element));
        }
        return items;
    }

    /** An owner that tenants share may list the entities of others, which a change to the list has to keep. */
    private List<StoredElement> ofTenant(PendingLoad want, List<StoredElement> items) {
        Attribute attribute = want.binding().attribute();
        ClassModel target = attribute.target();
        if (target == null || target.kind().tenantPath().isEmpty() || attribute.property() == null) {
            return items;
        }
        Map<Boolean, List<StoredElement>> seen = items.stream()
                .collect(Collectors.partitioningBy(item -> item.value() == null || item.entity() != null));
        BeforeImage.filteredOut(want.owner(), attribute).addAll(requireNonNull(seen.get(false)));
        return requireNonNull(seen.get(true));
    }

    /** What a restriction or filter hides stays in the owner's list when that is written. */
    private List<StoredElement> restricted(PendingLoad want, List<StoredElement> stored) {
        List<StoredElement> items = ofTenant(want, stored);
        Attribute attribute = want.binding().attribute();
        CollectionSql sql = mapping.sql().of(attribute);
        if (sql.isEmpty()) {
            return items;
        }
        RestrictedElements elements = new RestrictedElements(fragments, want.ownerReference());
        Map<Boolean, List<StoredElement>> seen = elements.split(sql.all(), items);
        if (attribute.property() != null) {
            BeforeImage.filteredOut(want.owner(), attribute).addAll(requireNonNull(seen.get(false)));
        }
        return elements.sorted(sql.order(), requireNonNull(seen.get(true)));
    }

    private void accept(PendingLoad want, List<StoredElement> stored) {
        List<StoredElement> items = restricted(want, stored);
        Attribute attribute = want.binding().attribute();
        ValueModel keyModel = want.binding().plural().key();
        if (attribute.target() != null && mapping.of(attribute.target()).hasRelationInId()) {
            loader.admitTargetsOfIds(
                    items.stream()
                            .map(StoredElement::entity)
                            .filter(Objects::nonNull)
                            .toList(),
                    want.plan());
        }
        for (StoredElement item : items) {
            if (item.entity() != null) {
                loader.admit(item.entity(), want.plan(), null);
            } else if (attribute.value() instanceof ValueModel.Embedded) {
                loader.references().follow(attribute.value(), item.value(), true);
            }
            if (keyModel != null && want.binding().plural().hasEntries()) {
                loader.references().follow(keyModel, item.key(), true);
            }
        }
        read = Mutable.list(read);
        read.add(new Read(want, items));
    }

    /** Fills the collections that were read, the deepest first, since a set's elements may hash their own. */
    void fillRead(Hydration hydration) {
        while (!read.isEmpty()) {
            Read next = read.remove(read.size() - 1);
            PersistentCollection<?> collection = next.wanted().collection();
            CollectionBinding binding = next.wanted().binding();
            List<@Nullable Object> state;
            try {
                state = CollectionContents.of(
                        binding, next.wanted().ownerReference(), collection, next.items(), hydration);
            } catch (IllegalArgumentException e) {
                throw StoredValues.misfit(next.wanted().ownerReference(), binding.attribute(), e);
            }
            if (!collection.wasInitialized()) {
                collection.beginRead();
                collection.injectLoadedState(binding.persister().getAttributeMapping(), state);
                // Where the collection places its elements, additions that wait must stay out of its snapshot.
                boolean snapshotFirst =
                        binding.attribute().is(Attribute.Trait.PLACES_TARGETS) && collection.hasQueuedOperations();
                boolean nothingQueued = !snapshotFirst && collection.endRead();
                Internals.finishLoading(context, binding.persister(), collection, nothingQueued);
                if (snapshotFirst) {
                    collection.endRead();
                }
            }
        }
    }
}
