package dev.kindred.datastore.internal.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.kindred.datastore.CacheSettings;
import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.DatastoreCache;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.embedded.EmbeddedStore;
import dev.kindred.datastore.spi.Store;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One datastore's way to the cache. Every datastore has one, since even one that reads from no cache must keep others' right. */
public final class Answers implements DatastoreCache, AutoCloseable {
    /** Past this many entities in one commit, all of their kind are evicted at once. */
    private static final int MOST_TOKENS = 200;

    /** The datastores that share a store in memory share its cache. */
    private static final Map<Store, AtomicReference<@Nullable Shelf>> LOCAL =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Catalogs catalogs;
    private final CacheSettings settings;
    private final Supplier<String> dialect;
    private final AtomicReference<@Nullable Shelf> local;
    private final Sharing sharing;

    /** The answers of a shared cache as this process last decoded them; null if it shares none. */
    private final @Nullable Cache<String, Shelf.Stamped> decoded;

    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private volatile boolean on;

    /** Reads from a snapshot that begins no earlier than this call. */
    public interface Source {
        Read read(List<Question> questions);
    }

    /** Answers, and the catalog of the snapshot that they came from. */
    public record Read(List<Answer> answers, Catalog catalog) {}

    /** @param dialect differs between programs that would get different answers from the same store */
    public Answers(Catalogs catalogs, CacheSettings settings, Supplier<String> dialect) {
        this.catalogs = catalogs;
        this.settings = settings;
        this.dialect = dialect;
        this.local = LOCAL.computeIfAbsent(catalogs.store(), unused -> new AtomicReference<>());
        InetSocketAddress address = settings.memcached();
        this.decoded = address == null ? null : LocalShelf.answers((long) settings.megabytes() << 20);
        this.sharing = new Sharing(catalogs, address == null ? null : memcachedAt(address), settings.lease());
        this.on = address != null;
        catalogs.aroundChanges(() -> sharing.beforeCommit(Set.of(Tokens.ALL)), this::evictAll);
        if (settings.place().equals("local")) {
            switchOn();
        }
    }

    private static Memcached memcachedAt(InetSocketAddress address) {
        try {
            return new Memcached(address);
        } catch (NoClassDefFoundError e) {
            throw new DatastoreException(
                    "The cache needs com.spotify:folsom on the class path. Add it, or set kindred.cache=none.", e);
        }
    }

    /** Starts a local cache, unless the settings name another or none. */
    public void switchOn() {
        if (on || settings.place().equals("none")) {
            return;
        }
        if (settings.staleness() == null && !(catalogs.store() instanceof EmbeddedStore)) {
            throw new IllegalArgumentException(
                    "A cache in this process would miss what other processes write to the database. Share one with kindred.cache=memcached:HOST:PORT, say how long it may lag with kindred.cache_staleness_millis, or set kindred.cache=none.");
        }
        local.compareAndSet(null, new LocalShelf(settings));
        on = true;
    }

    public boolean isOn() {
        return on;
    }

    /** The answers that the cache has or is given now. The caller reads the others itself. */
    public Map<Question, Answer> to(List<Question> questions, CacheUse use, Source source) {
        Map<Question, Answer> answers = new HashMap<>();
        withShelf((shelf, trusted) -> {
            Shelf.Found found = find(shelf, questions, use != CacheUse.REFRESH);
            if (!trusted.getAsBoolean()) {
                return;
            }
            List<Question> missed = new ArrayList<>();
            for (Question question : questions) {
                Answer answer = found.current(nameOf(question), question.tokens);
                if (answer == null) {
                    missed.add(question);
                } else {
                    answers.put(question, answer);
                }
            }
            hits.add(questions.size() - missed.size());
            misses.add(missed.size());
            if (!missed.isEmpty() && use != CacheUse.READ) {
                fill(shelf, missed, found, source, answers);
            }
        });
        answers.values().removeIf(Answer::isTooLarge);
        return answers;
    }

    /** Gives work the shelf, if there is one now, and a test of whether what it has just read there may be used. */
    private void withShelf(BiConsumer<Shelf, BooleanSupplier> work) {
        Sharing.Lease lease = decoded == null ? null : sharing.lease();
        try {
            if (lease != null) {
                work.accept(new NearShelf(lease.shelf(), requireNonNull(decoded)), lease::holds);
            } else if (on && decoded == null) {
                work.accept(requireNonNull(local.get()), () -> true);
            }
        } catch (Shelf.Unavailable e) {
            sharing.rest(e);
        }
    }

    private String nameOf(Question question) {
        return dialect.get() + question.name;
    }

    private Shelf.Found find(Shelf shelf, List<Question> questions, boolean withAnswers) {
        Set<String> tokens = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (Question question : questions) {
            tokens.addAll(question.tokens);
            names.add(nameOf(question));
        }
        return shelf.find(tokens, withAnswers ? names : Set.of());
    }

    private void fill(
            Shelf shelf, List<Question> missed, Shelf.Found found, Source source, Map<Question, Answer> into) {
        Shelf.Found before = new Shelf.Found(new HashMap<>(found.tokens()), Map.of());
        before.tokens()
                .putAll(shelf.addTokens(missed.stream()
                        .flatMap(question -> question.tokens.stream())
                        .filter(name -> !found.tokens().containsKey(name))
                        .collect(Collectors.toSet())));
        List<String> names = missed.stream().map(this::nameOf).toList();
        Read read = source.read(missed);
        for (int i = 0; i < missed.size(); i++) {
            Question question = missed.get(i);
            List<Long> tokens = before.valuesOf(question.tokens);
            into.put(question, read.answers().get(i));
            if (tokens != null && question.isCacheable(read.catalog())) {
                shelf.put(names.get(i), new Shelf.Stamped(tokens, read.answers().get(i)));
            }
        }
    }

    /** Evicts an answer that has proved stale, as far as that is possible without a wait. */
    public void distrust(Question question) {
        withShelf((shelf, trusted) -> shelf.endTokens(List.of(question.tokens.get(question.tokens.size() - 1))));
    }

    /** Runs a commit that writes some keys, and returns once no cache gives what they held before. */
    public void around(Supplier<Stream<Key>> written, Runnable commit) {
        if (catalogs.latest().cache() != null) {
            sharing.beforeCommit(tokensOf(written.get()));
        }
        try {
            commit.run();
        } catch (UnknownOutcomeException e) {
            try {
                remove(() -> tokensOf(written.get()));
            } catch (DatastoreException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
        remove(() -> tokensOf(written.get()));
    }

    private Set<String> tokensOf(Stream<Key> keys) {
        Catalog catalog = catalogs.latest();
        Set<String> tokens = new HashSet<>();
        keys.forEach(key -> {
            tokens.add(Tokens.ofQueries(key.kind()));
            if (catalog.features(key.kind()).cached()) {
                tokens.add(tokens.size() < MOST_TOKENS ? Tokens.ofEntity(key) : Tokens.ofEntities(key.kind()));
            }
        });
        return tokens;
    }

    private void remove(Supplier<Set<String>> names) {
        Shelf own = local.get();
        if (own == null && catalogs.latest().cache() == null) {
            return;
        }
        Set<String> tokens = names.get();
        if (own != null) {
            own.endTokens(tokens);
        }
        try {
            sharing.afterCommit(tokens);
        } catch (StoreException e) {
            throw new UnknownOutcomeException(
                    "The change was made, but neither memcached nor the store could be told to drop cached copies: "
                            + e.getMessage(),
                    e);
        }
    }

    @Override
    public boolean contains(Key key) {
        KindInfo kind = catalogs.latest().kind(key.kind());
        Entity place = kind != null && kind.located() && key.parent() == null ? peek(Question.locate(key)) : null;
        return peek(Question.get(place == null ? key : place.key())) != null;
    }

    private @Nullable Entity peek(Question question) {
        List<Entity> entities = new ArrayList<>();
        withShelf((shelf, trusted) -> {
            Answer answer = find(shelf, List.of(question), true).current(nameOf(question), question.tokens);
            entities.addAll(answer == null ? List.of() : answer.entities());
        });
        return entities.isEmpty() ? null : entities.get(0);
    }

    @Override
    public void evict(Key key) {
        remove(() -> Set.of(Tokens.ofEntity(key), Tokens.ofQueries(key.kind())));
    }

    @Override
    public void evict(String kind) {
        remove(() -> Set.of(Tokens.ofEntities(kind), Tokens.ofQueries(kind)));
    }

    @Override
    public void evictAll() {
        remove(() -> Set.of(Tokens.ALL));
    }

    @Override
    public long hits() {
        return hits.sum();
    }

    @Override
    public long misses() {
        return misses.sum();
    }

    @Override
    public void close() {
        sharing.close();
    }
}
