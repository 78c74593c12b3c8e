package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import org.junit.jupiter.api.Test;

/** Calls that would give more than was asked for if they were let through. */
class QueryMistakesTest {
    @Test
    void aPageDoesNotOverrideTheQuerysLimit() {
        try (Datastore datastore = Datastore.open(Backend.MEMORY.create().url())) {
            assertThatThrownBy(() -> datastore.page(Query.kind("K").limit(1), 2, null))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("limit");
        }
    }

    @Test
    void aNullKindDoesNotMeanEveryKind() {
        assertThatThrownBy(() -> Query.kind(null)).hasMessageContaining("Query.anyKind()");
    }
}
