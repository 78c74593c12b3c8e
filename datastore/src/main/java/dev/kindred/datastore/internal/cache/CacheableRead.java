package dev.kindred.datastore.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.RevisionEntities;
import dev.kindred.datastore.internal.codec.ValueCodec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read that the cache can serve: its key in the cache, the tokens that it depends on, and how to load it. Two are
 * the same if their names are.
 */
public final class CacheableRead {
    private enum Form {
        GET,
        LOCATE,
        RUN,
        COUNT
    }

    private final Form form;
    private final Object subject;
    final String kind;
    final String name;
    final List<String> tokens;

    private CacheableRead(Form form, Key key) {
        this.form = form;
        this.subject = key;
        this.kind = key.kind();
        this.name = form.name() + InvalidationTokens.text(ValueCodec.write(new ByteWriter(), key));
        this.tokens =
                List.of(InvalidationTokens.ALL, InvalidationTokens.ofEntities(kind), InvalidationTokens.ofEntity(key));
    }

    private CacheableRead(Form form, Query query) {
        this.form = form;
        this.subject = query;
        this.kind = requireNonNull(query.kind());
        this.name = form.name() + InvalidationTokens.text(signature(query));
        this.tokens = List.of(InvalidationTokens.ALL, InvalidationTokens.ofQueries(kind));
    }

    public static CacheableRead get(Key key) {
        return new CacheableRead(Form.GET, key);
    }

    public static CacheableRead locate(Key id) {
        return new CacheableRead(Form.LOCATE, id);
    }

    public static CacheableRead run(Query query) {
        return new CacheableRead(Form.RUN, query);
    }

    public static CacheableRead count(Query query) {
        return new CacheableRead(Form.COUNT, query);
    }

    /** Whether every write that could change a result about a kind ends its tokens. Time changes an expiring one. */
    public static boolean isCacheable(@Nullable String kind, boolean byKey, Catalog catalog) {
        return kind != null
                && (byKey ? catalog.features(kind).cached() : !kind.startsWith("__"))
                && !RevisionEntities.isRevisionKind(kind)
                && !catalog.mayExpire(kind);
    }

    boolean isCacheable(Catalog catalog) {
        return isCacheable(kind, subject instanceof Key, catalog);
    }

    /** The entity that it is about, or one of its kind without an id. */
    public Key key() {
        return subject instanceof Key key ? key : Key.incomplete(kind);
    }

    /** Reads the results from the store, those by key together. */
    public static List<CachedResult> loadAll(List<CacheableRead> requests, Operations store) {
        List<Key> keys = keysOf(requests, Form.GET);
        List<Key> ids = keysOf(requests, Form.LOCATE);
        Map<Key, Entity> entities = keys.isEmpty() ? Map.of() : store.getAll(keys);
        Map<Key, Key> places = ids.isEmpty() ? Map.of() : store.locateAll(ids);
        return requests.stream()
                .map(request -> switch (request.form) {
                    case GET -> CachedResult.of(entities.get(request.key()));
                    case LOCATE -> CachedResult.ofPlace(places.get(request.key()));
                    case RUN -> CachedResult.of(store.run((Query) request.subject));
                    case COUNT -> new CachedResult(store.count((Query) request.subject), List.of(), List.of());
                })
                .toList();
    }

    private static List<Key> keysOf(List<CacheableRead> requests, Form form) {
        return requests.stream()
                .filter(request -> request.form == form)
                .map(CacheableRead::key)
                .toList();
    }

    private static ByteWriter signature(Query query) {
        ByteWriter out = new ByteWriter();
        for (Object part : new @Nullable Object[] {
            query.kind(),
            query.namespace(),
            query.ancestor(),
            query.isChildrenOnly(),
            query.projection(),
            query.isDistinct(),
            query.isKeysOnly(),
            query.isInAnyOrder(),
            query.offset(),
            query.limit(),
            Objects.toString(query.start(), null),
            Objects.toString(query.end(), null)
        }) {
            ValueCodec.write(out, part);
        }
        out.varint(query.sorts().size());
        query.sorts().forEach(sort -> out.text(sort.property()).put(sort.descending() ? 1 : 0));
        // No recursion, since the depth of a filter has not been checked yet.
        Deque<Filter> filters = new ArrayDeque<>(query.filters());
        out.varint(filters.size());
        while (!filters.isEmpty()) {
            Filter filter = filters.remove();
            out.text(filter.getClass().getName());
            if (filter instanceof Filter.Compare compare) {
                ValueCodec.write(
                        out.text(compare.property()).text(compare.operator().name()), compare.value());
            } else if (filter instanceof Filter.In in) {
                ValueCodec.write(out.text(in.property()), in.values());
            } else if (filter instanceof Filter.Search search) {
                search.text().chars().forEach(out.varint(search.text().length())::varint);
            } else {
                List<Filter> parts = filter instanceof Filter.And and ? and.filters() : ((Filter.Or) filter).filters();
                out.varint(parts.size());
                filters.addAll(parts);
            }
        }
        return out;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CacheableRead that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
