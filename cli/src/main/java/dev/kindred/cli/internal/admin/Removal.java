package dev.kindred.cli.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.kindred.cli.internal.gql.Schemas;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One delete in one transaction: the entities, all that they own, and the referrers that a mapper lets give way. */
final class Removal {
    private final Transaction transaction;
    private final Schemas schemas;
    private final MapperRules rules;
    private final Set<Key> tops = new LinkedHashSet<>();
    private final NavigableSet<Key> taken = new TreeSet<>();

    /** The properties of each referrer that become null. */
    private final Map<Key, List<String>> cleared = new HashMap<>();

    Removal(List<Key> keys, Transaction transaction, Schemas schemas) {
        this.transaction = transaction;
        this.schemas = schemas;
        this.rules = MapperRules.of(schemas.all());
        Queue<Key> waiting = new ArrayDeque<>(schemas.locate(keys, transaction));
        for (Key top = waiting.poll(); top != null; top = waiting.poll()) {
            if (!taken.contains(top) && tops.add(top)) {
                for (Key key : withOwned(top)) {
                    if (taken.add(key)) {
                        findReferrers(key, waiting);
                    }
                }
            }
        }
        cleared.keySet().removeIf(taken::contains);
    }

    private List<Key> withOwned(Key top) {
        try (Stream<Entity> below =
                transaction.stream(Query.anyKind().under(top).keysOnly())) {
            return below.map(Entity::key)
                    .filter(key -> key.path().stream().skip(top.depth()).allMatch(this::isOwned))
                    .toList();
        }
    }

    private boolean isOwned(Key key) {
        return schemas.of(key.kind())
                .owners()
                .contains(requireNonNull(key.parent()).kind());
    }

    /** They are loaded whole, so that the commit conflicts if one has been given another target meanwhile. */
    private void findReferrers(Key target, Queue<Key> waiting) {
        for (MapperRules.OnDelete rule : rules.onDeleteOf(target.kind())) {
            try (Stream<Entity> referrers = transaction.stream(Query.kind(rule.kind())
                    .inNamespace(target.namespace())
                    .where(Filter.eq(rule.property(), schemas.referenceTo(target))))) {
                referrers
                        .map(Entity::key)
                        .forEach(
                                rule.cascades()
                                        ? waiting::add
                                        : key -> cleared.computeIfAbsent(key, unused -> new ArrayList<>())
                                                .add(rule.property()));
            }
        }
    }

    Admin.Deletion summary() {
        return new Admin.Deletion(
                taken.size(), taken.stream().limit(Admin.LISTED_KEYS).toList(), cleared.size());
    }

    void write() {
        transaction.getAll(cleared.keySet()).forEach((key, stored) -> {
            Entity.Builder referrer = stored.toBuilder();
            requireNonNull(cleared.get(key)).forEach(name -> referrer.set(name, null, stored.isIndexed(name)));
            transaction.put(rules.raised(referrer.build()));
        });
        transaction.deleteAll(tops);
    }
}
