package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The locks that a transaction has taken. Nobody waits for one: each is a row that the commit expects to be as the
 * snapshot showed it.
 *
 * <p>The row holds two random tokens. An exclusive holder expects both and replaces both. A shared holder expects only
 * the first, and replaces the second if it writes anything. So of two holders that overlap, the later to commit
 * conflicts, unless both are shared. A holder that changes the entity itself leaves the row alone, since every holder
 * has read the entity too.
 */
public final class LockSet {
    private static final int TOKEN_BYTES = Long.BYTES;

    private final Map<Key, Held> held = new LinkedHashMap<>();

    /** @param seen the row as it was read, or null if there was none */
    private record Held(boolean exclusive, byte @Nullable [] seen) {
        /** The tokens that must not change. An absent row stands for zeros. */
        byte[] guarded() {
            return Arrays.copyOf(seen == null ? ByteArrays.EMPTY : seen, exclusive ? 2 * TOKEN_BYTES : TOKEN_BYTES);
        }
    }

    public void take(Key key, boolean exclusive, View view) {
        Held earlier = held.get(key);
        byte[] seen = earlier != null
                ? earlier.seen
                : view.rowsOf(List.of(key), Catalog::lockRow).get(0);
        held.put(key, new Held(exclusive || (earlier != null && earlier.exclusive), seen));
    }

    public boolean isEmpty() {
        return held.isEmpty();
    }

    /** The keys whose rows a commit replaces, given whether it writes at all and which entities it changes. */
    List<Key> toSign(boolean writes, Predicate<Key> changes) {
        return held.keySet().stream()
                .filter(key -> (writes || requireNonNull(held.get(key)).exclusive) && !changes.test(key))
                .toList();
    }

    void sign(Key key, Catalog catalog, Batch batch) {
        Held lock = requireNonNull(held.get(key));
        byte[] tokens = new byte[2 * TOKEN_BYTES];
        ThreadLocalRandom.current().nextBytes(tokens);
        if (!lock.exclusive) {
            System.arraycopy(lock.guarded(), 0, tokens, 0, TOKEN_BYTES);
        }
        batch.put(requireNonNull(catalog.lockRow(key)), tokens);
    }

    void addConditions(Catalog catalog, Batch batch) {
        held.forEach((key, lock) -> {
            byte[] row = catalog.lockRow(key);
            if (row != null) {
                batch.expect(row, lock.seen == null ? null : lock.guarded());
            }
        });
    }

    /** Throws a conflict if another holder has committed by the time of a later view. */
    void revalidate(View later) {
        List<Key> keys = List.copyOf(held.keySet());
        List<byte @Nullable []> rows = later.rowsOf(keys, Catalog::lockRow);
        for (int i = 0; i < keys.size(); i++) {
            Held before = requireNonNull(held.get(keys.get(i)));
            Held now = new Held(before.exclusive, rows.get(i));
            if (!Arrays.equals(before.guarded(), now.guarded())) {
                throw new ConflictException(keys.get(i));
            }
            held.put(keys.get(i), now);
        }
    }
}
