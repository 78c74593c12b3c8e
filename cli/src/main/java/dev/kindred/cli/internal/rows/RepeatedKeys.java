package dev.kindred.cli.internal.rows;

import dev.kindred.datastore.Key;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a key that two rows have, in eight bytes a row. */
final class RepeatedKeys {
    private long[] hashes = new long[1_024];
    private int count;

    void add(Key key) {
        if (count == hashes.length) {
            hashes = Arrays.copyOf(hashes, count + count / 2);
        }
        hashes[count++] = hash(key);
    }

    private static long hash(@Nullable Key key) {
        if (key == null) {
            return 0;
        }
        long hash = (hash(key.parent()) + key.kind().hashCode()) * 0x9E3779B97F4A7C15L + key.id();
        String name = Objects.requireNonNullElse(key.name(), "");
        for (int i = 0; i < name.length(); i++) {
            hash = (hash ^ name.charAt(i)) * 0x100000001B3L;
        }
        return hash;
    }

    /** If hashes repeat, reads the rows again to see whether keys do, and where. */
    void refuse(RowSource source, Function<RowSource.Row, Key> keyOf) throws IOException {
        Arrays.sort(hashes, 0, count);
        Set<Long> repeated = IntStream.range(1, count)
                .filter(i -> hashes[i] == hashes[i - 1])
                .limit(10_000)
                .mapToObj(i -> hashes[i])
                .collect(Collectors.toSet());
        if (repeated.isEmpty()) {
            return;
        }
        Map<Key, Long> lines = new HashMap<>();
        source.forEach(row -> {
            Key key = keyOf.apply(row);
            Long earlier = key.isComplete() && repeated.contains(hash(key)) ? lines.put(key, row.line()) : null;
            if (earlier != null) {
                throw RowSource.error(row.line(), key + " is in line " + earlier + " too. Take one of the rows out.");
            }
        });
    }
}
