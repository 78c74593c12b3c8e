package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Sort;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Reads the children or referrers of many entities with one query for each batch of them. */
public final class RelatedEntities {
    private static final int BATCH = 500;

    private RelatedEntities() {}

    static Map<Key, List<Entity>> of(
            Function<Query, List<Entity>> reader,
            Settings settings,
            Attribute attribute,
            KindModel holderKind,
            List<Key> holders) {
        Map<Key, List<Entity>> found = new LinkedHashMap<>();
        // A query by ancestor also guards against new children, and strict mode has no room for the batched ones.
        if (holders.size() == 1 || settings.mode().limitsQueries()) {
            holders.forEach(holder -> found.put(holder, reader.apply(query(attribute, holderKind, holder))));
            return found;
        }
        holders.forEach(holder -> found.put(holder, new ArrayList<>()));
        ClassModel target = requireNonNull(attribute.target());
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

    /** The query for what an attribute with a {@link Link.Children} or {@link Link.Referrers} link holds. */
    static Query query(Attribute attribute, KindModel holderKind, Key holderKey) {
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
