package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Reads the children or referrers of many entities with one query for each batch of them. */
public final class RelatedEntities {
    private static final int BATCH = 500;

    private RelatedEntities() {}

    /** What an attribute holds for each of many entities, by their keys, in as few round trips as the link allows. */
    public static Map<Key, List<Entity>> of(
            UnitOfWork work, Attribute attribute, KindModel holderKind, Collection<Key> holderKeys) {
        ClassModel target = requireNonNull(attribute.target());
        Operations source = sourceOf(attribute, work, work.transaction());
        Function<Query, List<Entity>> reader = query -> target.kind().isSubselect()
                ? work.select(query)
                : source.list(work.cachesRelated ? query.cached() : query);
        if (holderKeys.size() == 1) {
            Key holder = holderKeys.iterator().next();
            return Map.of(holder, reader.apply(query(attribute, holderKind, holder)));
        }
        List<Key> holders = List.copyOf(new LinkedHashSet<>(holderKeys));
        Map<Key, List<Entity>> found = new LinkedHashMap<>();
        // A query by ancestor also guards against new children, and strict mode has no room for the batched ones.
        if (holders.size() == 1 || work.settings().mode().limitsQueries()) {
            holders.forEach(holder -> found.put(holder, reader.apply(query(attribute, holderKind, holder))));
            return found;
        }
        holders.forEach(holder -> found.put(holder, new ArrayList<>()));
        for (int from = 0; from < holders.size(); from += BATCH) {
            List<Key> batch = holders.subList(from, Math.min(holders.size(), from + BATCH));
            if (attribute.link() instanceof Link.Referrers referrers) {
                addReferrers(reader, target, referrers.path(), holderKind, batch, found);
            } else {
                addChildren(reader, target, batch, found);
            }
        }
        return found;
    }

    /** Like {@link #of}, but leaves the waiting changes waiting, and so does not see them. */
    public static List<Entity> beforeChanges(UnitOfWork work, Attribute attribute, KindModel holderKind, Key holder) {
        Key key = work.stored.keyOf(holder);
        List<Entity> found = key == null
                ? List.of()
                : sourceOf(attribute, work, work.transaction).list(query(attribute, holderKind, key));
        found.forEach(entity -> work.noteKey(entity.key()));
        return found;
    }

    private static Operations sourceOf(Attribute attribute, UnitOfWork work, Transaction transaction) {
        return attribute.link() instanceof Link.Referrers ? work.withoutAncestor(transaction) : transaction;
    }

    /** The query for what an attribute with a {@link Link.Children} or {@link Link.Referrers} link holds. */
    private static Query query(Attribute attribute, KindModel holderKind, Key holderKey) {
        Query targets = requireNonNull(attribute.target()).query();
        return attribute.link() instanceof Link.Referrers referrers
                ? targets.where(Filter.eq(referrers.path(), holderKind.referenceTo(holderKey)))
                : targets.childrenOf(holderKey);
    }

    private static void addReferrers(
            Function<Query, List<Entity>> reader,
            ClassModel target,
            String path,
            KindModel holderKind,
            List<Key> holders,
            Map<Key, List<Entity>> found) {
        Map<Object, Key> byReference = new HashMap<>();
        holders.forEach(holder -> byReference.put(holderKind.referenceTo(holder), holder));
        Query query =
                target.query().where(Filter.in(path, byReference.keySet())).orderBy(Sort.asc(Query.KEY));
        for (Entity referrer : reader.apply(query)) {
            PropertyPaths.valuesAt(referrer, path).stream()
                    .distinct()
                    .map(byReference::get)
                    .filter(Objects::nonNull)
                    .forEach(holder -> requireNonNull(found.get(holder)).add(referrer));
        }
    }

    /** The keys of a parent's children of one kind, and of their descendants, as a filter that can stand in an OR. */
    public static Filter childrenOf(Key parent, String kind) {
        // They end where the keys of the next possible kind begin.
        return Filter.and(
                Filter.ge(Query.KEY, parent.child(kind, Long.MIN_VALUE)),
                Filter.lt(Query.KEY, parent.child(kind + "\0", Long.MIN_VALUE)));
    }

    private static void addChildren(
            Function<Query, List<Entity>> reader, ClassModel target, List<Key> parents, Map<Key, List<Entity>> found) {
        List<Filter> ranges = parents.stream()
                .map(parent -> childrenOf(parent, target.kind().name()))
                .toList();
        Set<Key> wanted = new HashSet<>(parents);
        for (Entity child :
                reader.apply(target.query().where(new Filter.Or(ranges)).orderBy(Sort.asc(Query.KEY)))) {
            if (wanted.contains(child.key().parent())) {
                requireNonNull(found.get(child.key().parent())).add(child);
            }
        }
    }
}
