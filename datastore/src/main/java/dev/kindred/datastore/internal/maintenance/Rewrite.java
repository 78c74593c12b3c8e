package dev.kindred.datastore.internal.maintenance;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.RewriteProgress;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.transaction.EngineTransaction;
import dev.kindred.datastore.internal.transaction.TransactionManager;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies a function to a query's entities in key order, so that a change cannot bring one round again. A named rewrite
 * keeps its position in an entity that each of its transactions reads and writes.
 */
public final class Rewrite {
    private static final String JOBS = "_Rewrite";
    private static final int LARGEST_PAGE = 200;

    private final TransactionManager transactions;
    private final @Nullable Key job;
    private final Query query;
    private final UnaryOperator<Entity> function;
    private Checkpoint position = new Checkpoint(null, new RewriteProgress(0, 0, false));
    private int page = LARGEST_PAGE;

    private record Checkpoint(@Nullable Key last, RewriteProgress progress) {}

    public Rewrite(
            TransactionManager transactions, @Nullable String name, Query query, UnaryOperator<Entity> function) {
        if (!query.sorts().isEmpty()
                || !query.projection().isEmpty()
                || query.isKeysOnly()
                || query.offset() > 0
                || query.limit() < Long.MAX_VALUE
                || query.start() != null
                || query.end() != null) {
            throw new IllegalArgumentException(
                    "A rewrite takes whole entities in the order of their keys. Give it a query with only a kind, an ancestor and filters.");
        }
        this.transactions = transactions;
        this.job = name == null ? null : Key.of(JOBS, name).inNamespace(query.namespace());
        this.query = query;
        this.function = function;
    }

    public RewriteProgress run(Consumer<RewriteProgress> listener) {
        while (!position.progress.finished()) {
            position = transactions.retrying(this::step);
            listener.accept(position.progress);
        }
        return position.progress;
    }

    private Checkpoint step() {
        try (EngineTransaction transaction = transactions.beginCall(List.of())) {
            Checkpoint from = job == null
                    ? position
                    : transaction.get(job).map(this::positionIn).orElse(position);
            Checkpoint to = from.progress.finished() ? from : rewritePage(transaction, from);
            if (job != null && !to.equals(from)) {
                transaction.put(Entity.builder(job)
                        .setUnindexed("query", query.toString())
                        .setUnindexed("last", to.last)
                        .setUnindexed("seen", to.progress.seen())
                        .setUnindexed("changed", to.progress.changed())
                        .setUnindexed("finished", to.progress.finished())
                        .build());
            }
            transaction.commit();
            page = Math.min(LARGEST_PAGE, 2 * page);
            return to;
        } catch (ConflictException e) {
            page = Math.max(1, page / 4);
            throw e;
        }
    }

    private Checkpoint positionIn(Entity stored) {
        boolean finished = stored.require("finished", Boolean.class);
        if (!finished && !query.toString().equals(stored.getString("query"))) {
            throw new IllegalArgumentException(
                    "The rewrite %s was begun for '%s'. Resume it with that query, or give this one another name."
                            .formatted(stored.key(), stored.getString("query")));
        }
        return new Checkpoint(
                stored.getKey("last"),
                new RewriteProgress(
                        stored.require("seen", Long.class), stored.require("changed", Long.class), finished));
    }

    private Checkpoint rewritePage(EngineTransaction transaction, Checkpoint from) {
        Query rest = from.last == null ? query : query.where(Filter.gt(Query.KEY, from.last));
        Key last = from.last;
        long seen = from.progress.seen();
        long changed = from.progress.changed();
        try (Results results = transaction.run(rest.orderBy(Sort.asc(Query.KEY)).limit(page + 1L))) {
            for (int taken = 0; taken < page && !transaction.isLarge() && results.hasNext(); taken++) {
                Entity before = results.next();
                last = before.key();
                if (!last.kind().equals(JOBS)) {
                    seen++;
                    changed += write(transaction, before) ? 1 : 0;
                }
            }
            return new Checkpoint(last, new RewriteProgress(seen, changed, !results.hasNext()));
        }
    }

    private boolean write(Transaction transaction, Entity before) {
        Entity after = function.apply(before);
        if (after == null || !after.key().equals(before.key())) {
            throw new IllegalArgumentException("The rewrite's function gave null or another key for " + before.key()
                    + ". Return the entity, changed or not.");
        }
        boolean changed = !after.equals(before);
        if (changed) {
            transaction.put(after);
        }
        return changed;
    }
}
