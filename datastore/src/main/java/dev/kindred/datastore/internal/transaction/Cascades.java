package dev.kindred.datastore.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.DeleteRules;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.datastore.internal.commit.Subtree;
import dev.kindred.datastore.internal.commit.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that follows from a transaction's deletes: descendants go too, the catalog's {@link DeleteRule}s are applied to
 * referrers, and lists close up. It is worked out late, so that a run of deletes shares its scans.
 *
 * <p>Descendants are looked for before the next read or write. Rules wait for the next read, so that a delete and a put can
 * move an entity without losing its referrers. A referrer is read whole, so the commit conflicts if it has changed. One
 * that the snapshot lacks breaks its reference at the commit, which {@link #hasSwept} then tells from a real violation.
 *
 * <p>Work leaves these queues only once it is done, so a cascade that was refused midway fails the commit as well.
 */
final class Cascades {
    private static final int TARGETS_PER_QUERY = 500;

    private final EngineTransaction transaction;
    private Map<Key, Descent> descents = Collections.emptyMap();
    private List<Deleted> deleted = Collections.emptyList();
    private @Nullable ListGaps gaps;
    private Set<Key> cleared = Collections.emptySet();
    /** The references, as kind and property, whose referrers have all been dealt with. */
    private Map<String, Boolean> swept = Collections.emptyMap();

    private boolean anyMapped;

    private record Descent(Subtree subtree, boolean mapped) {}

    /** @param written what the transaction had put there, if anything */
    private record Deleted(Key key, @Nullable Entity written, boolean mapped) {}

    Cascades(EngineTransaction transaction) {
        this.transaction = transaction;
    }

    /** Deletes one entity, and has the rules applied to it. */
    void delete(Key key, boolean mapped) {
        Write earlier = transaction.writes.get(key);
        transaction.writes.add(key, null, Write.Expectation.NOTHING);
        if (earlier == null || earlier.entity() != null) {
            deleted = Mutable.list(deleted);
            deleted.add(new Deleted(key, earlier == null ? null : earlier.entity(), mapped));
            anyMapped |= mapped;
        }
    }

    void deleteWithOwned(Key key, boolean mapped) {
        delete(key, mapped);
        descents = Mutable.map(descents);
        descents.putIfAbsent(key, new Descent(new Subtree(key, true), mapped));
    }

    void deleteTree(Key key) {
        delete(key, false);
        descents = Mutable.map(descents);
        descents.put(key, new Descent(new Subtree(key, false), false));
    }

    void beforeWrite() {
        deleteDescendants();
        if (anyMapped && transaction.seesOwnWrites()) {
            resolve();
        }
    }

    /** A transaction that does not see its writes could put a referrer back as it was, so its rules wait for the commit. */
    void beforeRead() {
        if (transaction.seesOwnWrites()) {
            resolve();
        } else {
            deleteDescendants();
        }
    }

    /** Adds all that follows to the transaction's writes. */
    void resolve() {
        deleteDescendants();
        if (deleted.isEmpty()) {
            return;
        }
        while (!deleted.isEmpty()) {
            List<Deleted> round = List.copyOf(deleted);
            applyRules(round, transaction.view.exactCatalog());
            deleted.subList(0, round.size()).clear();
            deleteDescendants();
        }
        if (gaps != null) {
            gaps.close((query, action) -> QueryReads.forEachStored(transaction, query, action), this::put);
        }
        anyMapped = false;
    }

    private void deleteDescendants() {
        if (descents.isEmpty()) {
            return;
        }
        View view = transaction.view;
        if (descents.size() == 1) {
            view.expectTree(descents.keySet().iterator().next());
        }
        Catalog catalog = view.exactCatalog();
        List<Descent> tops = new ArrayList<>();
        for (Descent descent : descents.values()) {
            Descent above = descents.get(descent.subtree.ancestor().parent());
            if (!descent.subtree.isPossible(catalog)) {
                transaction.reads.queries.noteImpossible(descent.subtree);
            } else if (above == null || !above.subtree.covers(descent.subtree, catalog)) {
                tops.add(descent);
            }
        }
        Subtree.readAll(tops.stream().map(Descent::subtree).toList(), view);
        for (Descent descent : tops) {
            Subtree subtree = descent.subtree;
            transaction.reads.queries.add(subtree);
            for (StoredEntity stored : subtree.found()) {
                transaction.reads.remember(stored);
                if (!isDeleted(stored.key())) {
                    delete(stored.key(), descent.mapped);
                }
            }
            if (!transaction.writes.hasPuts()) {
                continue;
            }
            for (Entity written : transaction
                    .writes
                    .overlay(Query.anyKind().under(subtree.ancestor()), catalog)
                    .entities()
                    .given(entity -> true)) {
                if (subtree.takes(written.key(), catalog)) {
                    delete(written.key(), descent.mapped);
                }
            }
        }
        descents.clear();
    }

    private boolean isDeleted(Key key) {
        Write write = transaction.writes.get(key);
        return write != null && write.entity() == null;
    }

    private void applyRules(List<Deleted> round, Catalog catalog) {
        for (KindInfo kind : catalog.kinds().values()) {
            DeleteRules rules = kind.deleteRules();
            if (!rules.positions().isEmpty()) {
                noteGaps(
                        round.stream()
                                .filter(each -> !each.mapped
                                        && each.key.kind().equals(kind.name())
                                        && isGone(each.key, catalog))
                                .toList(),
                        rules,
                        catalog);
            }
            for (DeleteRule rule : rules.references()) {
                round.stream()
                        .filter(each -> each.key.kind().equals(rule.target()) && isGone(each.key, catalog))
                        .collect(Collectors.groupingBy(
                                each -> Map.entry(each.key.namespace(), each.mapped),
                                Collectors.mapping(each -> catalog.identityOf(each.key), Collectors.toList())))
                        .forEach((group, targets) -> {
                            for (int from = 0; from < targets.size(); from += TARGETS_PER_QUERY) {
                                apply(
                                        kind,
                                        rule,
                                        targets.subList(from, Math.min(targets.size(), from + TARGETS_PER_QUERY)),
                                        group.getValue());
                            }
                        });
            }
        }
    }

    /** Whether the transaction has not put the entity again, in its place or in another. */
    private boolean isGone(Key key, Catalog catalog) {
        KindInfo kind = catalog.kind(key.kind());
        return requireNonNull(transaction.writes.get(key)).entity() == null
                && (kind == null || !kind.located() || transaction.writes.locate(key.withParent(null)) == null);
    }

    private void noteGaps(List<Deleted> elements, DeleteRules rules, Catalog catalog) {
        Iterator<@Nullable StoredEntity> stored = transaction
                .reads
                .read(transaction.view, elements.stream().map(Deleted::key).toList())
                .iterator();
        ListGaps open = gaps != null ? gaps : new ListGaps();
        gaps = open;
        for (Deleted element : elements) {
            StoredEntity found = stored.next();
            Entity last = element.written != null
                    ? catalog.asWritten(element.written)
                    : found != null ? found.entityOnce(transaction.view) : null;
            if (last != null) {
                rules.positions().forEach(position -> open.add(last, position));
            }
        }
    }

    private void apply(KindInfo kind, DeleteRule rule, List<Key> targets, boolean mapped) {
        String reference = kind.name() + "." + rule.property();
        cleared = Mutable.set(cleared);
        swept = Mutable.map(swept);
        swept.putIfAbsent(reference, true);
        Set<Key> gone = Set.copyOf(targets);
        Query referrers = Query.kind(kind.name())
                .inNamespace(targets.get(0).namespace())
                .where(gone.size() == 1 ? Filter.eq(rule.property(), targets.get(0)) : Filter.in(rule.property(), gone))
                .inAnyOrder();
        QueryReads.forEachStored(transaction, referrers, referrer -> {
            if (!covers(rule, referrer)) {
                if (kind.deleteRules().references().stream()
                        .noneMatch(other -> other.property().equals(rule.property()) && covers(other, referrer))) {
                    swept.put(reference, false);
                }
            } else if (rule.action() == DeleteRule.Action.CASCADE) {
                deleteWithOwned(referrer.key(), mapped);
            } else {
                Entity after = Referrers.cleared(referrer, rule, gone, mapped);
                put(
                        cleared.add(referrer.key()) && !mapped
                                ? MapperRules.of(List.of(
                                                KindSchema.of(kind.name()).withNotes(kind.notes())))
                                        .raised(after)
                                : after);
            }
        });
    }

    private static boolean covers(DeleteRule rule, Entity referrer) {
        return rule.classes().isEmpty()
                || rule.classes().contains(String.valueOf(referrer.get(DeleteRule.CLASS_PROPERTY)));
    }

    private void put(Entity entity) {
        transaction.writes.add(entity.key(), entity.withVersion(0), Write.Expectation.NOTHING);
    }

    /** Whether all referrers that the snapshot has by a reference, such as {@code Comment.post}, were deleted or cleared. */
    boolean hasSwept(@Nullable String reference) {
        return swept.getOrDefault(reference, false);
    }

    Transaction.Deletions summary() {
        List<Key> keys = transaction.writes.all().stream()
                .filter(write -> write.entity() == null)
                .map(Write::key)
                .sorted()
                .toList();
        return new Transaction.Deletions(
                transaction.reads.lookUp(transaction.view, keys).stream()
                        .filter(Objects::nonNull)
                        .map(StoredEntity::key)
                        .toList(),
                cleared.stream()
                        .filter(key ->
                                requireNonNull(transaction.writes.get(key)).entity() != null)
                        .sorted()
                        .toList());
    }
}
