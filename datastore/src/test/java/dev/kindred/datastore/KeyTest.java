package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTest {
    @Test
    void keysSortAsOnAppEngine() {
        List<Key> ascending = List.of(
                Key.of("J", "z"),
                Key.of("K", -1),
                Key.of("K", 2),
                Key.of("K", 2).child("A", "c"),
                Key.of("K", 10),
                Key.of("K", "1"),
                Key.of("K", "B"),
                Key.of("K", "a"));
        List<Key> shuffled = new ArrayList<>(ascending);
        Collections.shuffle(shuffled, new Random(1));

        assertThat(shuffled.stream().sorted()).containsExactlyElementsOf(ascending);
        assertThat(shuffled.stream().sorted(Values::compare)).containsExactlyElementsOf(ascending);
    }

    @Test
    void theWebSafeFormIsAppEngines() {
        Map.of(
                        "agR0ZXN0chgLEgZQYXJlbnQiAXAMCxIFQ2hpbGQYKgw",
                                Key.of("Parent", "p").child("Child", 42),
                        "agR0ZXN0cgcLEgFBGAEMogEDbnMx", Key.of("A", 1).inNamespace("ns1"))
                .forEach((text, key) -> {
                    assertThat(key.toWebSafe("test")).isEqualTo(text);
                    assertThat(Key.fromWebSafe(text)).isEqualTo(key);
                });
    }

    @Test
    void everyKeyComesBackFromItsWebSafeForm() {
        RandomValues random = new RandomValues(1);
        Stream.generate(random::key)
                .limit(2_000)
                .forEach(key -> assertThat(Key.fromWebSafe(key.toWebSafe())).isEqualTo(key));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "?", "AAAA", "agR0ZXN0", "agR0ZXN0chgLEgZQYXJlbnQiAXAMCxIFQ2hpbGQ", "agR0ZXN0cgULEgFBDA"})
    void otherTextIsNoKey(String text) {
        assertThatThrownBy(() -> Key.fromWebSafe(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("web-safe key");
    }

    @Test
    void malformedKeysAreRefusedWhenBuilt() {
        Stream.<Runnable>of(
                        () -> Key.of("K", 0),
                        () -> Key.of("K", ""),
                        () -> Key.of("", 1),
                        () -> Key.of("K\uD83D", 1),
                        () -> Key.incomplete("K").child("C", 1),
                        () -> Key.incomplete("K").toWebSafe(),
                        () -> Key.of("K", 1).inNamespace("a b"),
                        () -> Key.of("K", 1).inNamespace("n".repeat(101)))
                .forEach(build -> assertThatThrownBy(build::run).isInstanceOf(IllegalArgumentException.class));
    }
}
