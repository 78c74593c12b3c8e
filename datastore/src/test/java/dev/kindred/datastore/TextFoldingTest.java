package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folded text is in stored indexes, so it may never change. */
class TextFoldingTest {
    private static final int AFTER_THE_LAST_CASED = 0x1F000;

    @ParameterizedTest
    @CsvSource({
        "IGNORE_CASE, -1240321751",
        "IGNORE_CASE_AND_ACCENTS, -1089469659",
        "IGNORE_CASE_ACCENTS_AND_PADDING, -1089469659",
        "LATIN1_SWEDISH, -425384569"
    })
    void everyCharacterFoldsAsItAlwaysHas(Collation collation, int hash) {
        String all = IntStream.range(0, AFTER_THE_LAST_CASED)
                .filter(letter -> Character.getType(letter) != Character.SURROGATE)
                .mapToObj(Character::toString)
                .collect(joining());
        String folded = collation.fold(all);

        assertThat(folded.equals(collation.fold(folded)))
                .as("folding twice changes nothing")
                .isTrue();
        assertThat(folded.equals(collation.fold(new String(
                        all.codePoints().map(collation::fold).toArray(), 0, all.codePointCount(0, all.length())))))
                .as("nor does folding letter by letter first")
                .isTrue();
        if (Runtime.version().feature() == 17) {
            assertThat(folded.equals(collation.fold(all.toUpperCase(Locale.ROOT))))
                    .isTrue();
            assertThat(folded.equals(collation.fold(all.toLowerCase(Locale.ROOT))))
                    .isTrue();
        }
        assertThat(folded.hashCode()).isEqualTo(hash);
    }

    @Test
    void namesOfDatabasesLeadToTheirRules() {
        assertThat(Stream.of(
                        "utf8mb4_bin",
                        "utf8mb4_0900_as_ci",
                        "utf8mb4_0900_ai_ci",
                        "UTF8_GENERAL_CI",
                        "SQL_Latin1_General_CP1_CI_AS"))
                .map(name -> Collation.named(name).fold("Żółć"))
                .containsExactly("Żółć", "żółć", "zolc", "zolc", "żółć");
        assertThatThrownBy(() -> Collation.named("utf8mb4_polish_ci")).hasMessageContaining("ai_ci");
    }
}
