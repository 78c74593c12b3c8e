package dev.kindred.datastore.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.Reading;
import dev.kindred.datastore.internal.catalog.Terms;
import dev.kindred.datastore.internal.codec.Digests;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has been declared through one datastore, which goes on reading the store in those terms. */
final class Vocabulary {
    private volatile Map<String, Terms> declared = Map.of();
    private volatile @Nullable Cached cached;

    private volatile String digest = "";

    /** Differs between programs that read the store in different terms. */
    String digest() {
        return digest;
    }

    private void replace(Map<String, Terms> next) {
        declared = next;
        Map<String, Terms> telling = new TreeMap<>(next);
        telling.values().removeIf(Terms.NONE::equals);
        digest = telling.isEmpty()
                ? ""
                : HexFormat.of().formatHex(Digests.sha256(telling.toString().getBytes(UTF_8)), 0, Long.BYTES);
    }

    private record Cached(Map<String, Terms> declared, Reading reading) {}

    synchronized void add(Collection<KindSchema> kinds) {
        Map<String, Terms> next = new HashMap<>(declared);
        kinds.forEach(kind ->
                next.put(kind.kind(), next.getOrDefault(kind.kind(), Terms.NONE).plus(kind)));
        replace(next);
    }

    synchronized void remove(Collection<KindSchema> kinds) {
        Map<String, Terms> next = new HashMap<>(declared);
        kinds.forEach(kind -> next.computeIfPresent(kind.kind(), (unused, known) -> known.minus(kind)));
        replace(next);
    }

    @SuppressWarnings("ReferenceEquality") // each change makes a new map
    Reading of(Catalog catalog) {
        Cached known = cached;
        Map<String, Terms> now = declared;
        if (known == null || known.declared != now || !known.reading.isOf(catalog)) {
            known = new Cached(now, new Reading(catalog, now));
            cached = known;
        }
        return known.reading;
    }

    /** Refuses a kind whose entities another program has moved to keys that this one would not find. */
    void checkKeyRule(Catalog catalog, @Nullable String kindName) {
        Terms own = kindName == null ? null : declared.get(kindName);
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
