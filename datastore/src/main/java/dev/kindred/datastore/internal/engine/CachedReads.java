package dev.kindred.datastore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.cache.Answer;
import dev.kindred.datastore.internal.cache.Answers;
import dev.kindred.datastore.internal.cache.Question;
import dev.kindred.datastore.internal.catalog.Catalog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has taken from the cache. Before its first write or lock it reads all of that again from its own
 * snapshot, and from then on it is exactly a transaction without a cache.
 */
final class CachedReads {
    /** Past this many entities a transaction is a bulk job, which gains nothing from the cache. */
    private static final int MOST_ENTITIES = 10_000;

    private final Engine engine;
    private final EngineTransaction transaction;
    private final Map<Question, Answer> taken = new LinkedHashMap<>();
    private int entities;
    CacheUse use = CacheUse.BYPASS;
    private boolean left;

    /** What the cache had wrong, which dooms the transaction. */
    private @Nullable Key stale;

    CachedReads(Engine engine, EngineTransaction transaction) {
        this.engine = engine;
        this.transaction = transaction;
    }

    /** A strict transaction must touch the group of each read, so it has no use for the cache. */
    private boolean isInUse() {
        return use != CacheUse.BYPASS && !left && engine.cache.isOn() && transaction.seesOwnWrites();
    }

    /** Takes from the cache what it has about the keys, and the rest from {@code store}. */
    <T> Map<Key, T> byKey(
            Collection<Key> keys,
            Function<Key, Question> question,
            Function<Entity, T> result,
            Function<Collection<Key>, Map<Key, T>> store) {
        if (!isInUse()) {
            return store.apply(keys);
        }
        Catalog catalog = engine.catalogs.latest();
        Map<Key, Question> asked = new HashMap<>();
        for (Key key : keys) {
            if (key.isComplete()
                    && Question.isCacheable(key.kind(), true, catalog)
                    && !transaction.reads.hasRead(key)) {
                asked.put(key, question.apply(key));
            }
        }
        if (asked.isEmpty()) {
            return store.apply(keys);
        }
        take(asked.values());
        List<Key> rest =
                keys.stream().filter(key -> !taken.containsKey(asked.get(key))).toList();
        Map<Key, T> stored = rest.isEmpty() ? Map.of() : store.apply(rest);
        Map<Key, T> found = new LinkedHashMap<>();
        for (Key key : keys) {
            Answer answer = taken.get(asked.get(key));
            T value = answer == null
                    ? stored.get(key)
                    : answer.entities().isEmpty()
                            ? null
                            : result.apply(answer.entities().get(0));
            if (value != null) {
                found.put(key, value);
            }
        }
        return found;
    }

    /** Null if the query has to run on the transaction's snapshot. */
    @Nullable
    Answer toQuery(Query query, Function<Query, Question> form) {
        if (query.isCached()) {
            engine.cache.switchOn();
        }
        if (!query.isCached() || !isInUse() || !Question.isCacheable(query.kind(), false, engine.catalogs.latest())) {
            return null;
        }
        Question question = form.apply(query);
        take(List.of(question));
        return taken.get(question);
    }

    private void take(Collection<Question> questions) {
        transaction.checkActive();
        List<Question> unknown = new ArrayList<>(questions);
        unknown.removeIf(taken::containsKey);
        if (!unknown.isEmpty() && entities + unknown.size() <= MOST_ENTITIES) {
            engine.cache.to(unknown, use, this::read).forEach((question, answer) -> {
                taken.put(question, answer);
                entities += Math.max(1, answer.entities().size());
            });
        }
    }

    /** The transaction's own snapshot may be older than the tokens, so it cannot fill the cache. */
    private Answers.Read read(List<Question> questions) {
        try (EngineTransaction fresh = engine.beginCall(List.of(Transaction.Option.READ_ONLY))) {
            fresh.view.close();
            fresh.view = engine.catalogs.glance();
            if (questions.get(0).key().isComplete()) {
                // A query checks the catalog as it reads, but a read by key does not.
                fresh.view.exactCatalog();
            }
            List<Answer> answers = Question.ask(questions, fresh);
            return new Answers.Read(answers, fresh.view.exactCatalog());
        }
    }

    /** Ends the use of the cache, and throws a conflict unless the snapshot agrees with all that came from it. */
    void leave() {
        left = true;
        if (!taken.isEmpty()) {
            confirm();
            taken.clear();
        }
        checkNotStale();
    }

    void checkNotStale() {
        if (stale != null) {
            throw new ConflictException(stale);
        }
    }

    private void confirm() {
        List<Question> questions = List.copyOf(taken.keySet());
        List<Answer> stored = Question.ask(questions, transaction);

        for (int i = 0; i < questions.size(); i++) {
            if (!stored.get(i).agreesWith(requireNonNull(taken.get(questions.get(i))))) {
                engine.cache.distrust(questions.get(i));
                stale = questions.get(i).key();
            }
        }
    }
}
