package dev.kindred.datastore.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.codec.Digests;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What has been declared through one datastore, by kind. The catalog holds what the last program to start declared,
 * and this one goes on reading the store by its own names and defaults, through a {@link LocalCatalog}.
 */
public final class LocalSchemas {
    private volatile Map<String, LocalSchema> declared = Map.of();
    private volatile @Nullable Cached cached;

    private volatile String digest = "";

    /** Differs between programs that read the store in different terms. */
    public String digest() {
        return digest;
    }

    private void replace(Map<String, LocalSchema> next) {
        declared = next;
        Map<String, LocalSchema> telling = new TreeMap<>(next);
        telling.values().removeIf(LocalSchema.NONE::equals);
        digest = telling.isEmpty()
                ? ""
                : HexFormat.of().formatHex(Digests.sha256(telling.toString().getBytes(UTF_8)), 0, Long.BYTES);
    }

    private record Cached(Map<String, LocalSchema> declared, LocalCatalog localCatalog) {}

    public synchronized void add(Collection<KindSchema> kinds) {
        Map<String, LocalSchema> next = new HashMap<>(declared);
        kinds.forEach(kind -> next.put(
                kind.kind(), next.getOrDefault(kind.kind(), LocalSchema.NONE).plus(kind)));
        replace(next);
    }

    public synchronized void remove(Collection<KindSchema> kinds) {
        Map<String, LocalSchema> next = new HashMap<>(declared);
        kinds.forEach(kind -> next.computeIfPresent(kind.kind(), (unused, known) -> known.minus(kind)));
        replace(next);
    }

    @SuppressWarnings("ReferenceEquality") // each change makes a new map
    public LocalCatalog of(Catalog catalog) {
        Cached known = cached;
        Map<String, LocalSchema> now = declared;
        if (known == null || known.declared != now || !known.localCatalog.isOf(catalog)) {
            known = new Cached(now, new LocalCatalog(catalog, now));
            cached = known;
        }
        return known.localCatalog;
    }

    /** Refuses a kind whose entities another program has moved to keys that this one would not find. */
    public void checkKeyRule(Catalog catalog, @Nullable String kindName) {
        LocalSchema own = kindName == null ? null : declared.get(kindName);
        KindInfo kind = kindName == null || own == null || own.keyRule() == null ? null : catalog.kind(kindName);
        if (own != null
                && kind != null
                && kind.keyRule() != null
                && !kind.keyRule().equals(own.keyRule())) {
            throw new DatastoreException("Another version of the application has changed how " + kindName
                    + " entities are stored. Stop this one, and run that version.");
        }
    }
}
