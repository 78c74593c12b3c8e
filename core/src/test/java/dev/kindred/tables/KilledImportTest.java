package dev.kindred.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.TableCopy;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports whose process is killed at any point, again and again, until one ends. */
@org.junit.jupiter.api.condition.EnabledIfSystemProperty(named = "kindred.test.long", matches = "true")
class KilledImportTest {
    private static final int ROWS = 40_000;

    /** Imports from a database into a store, and prints a dot for each step. */
    public static void main(String[] arguments) {
        try (com.zaxxer.hikari.HikariDataSource source = new com.zaxxer.hikari.HikariDataSource();
                EntityManagerFactory factory = Kindred.open(arguments[1], MovingInTest.Item.class)) {
            source.setJdbcUrl(arguments[0]);
            Kindred.importTables(
                    factory, source, TableCopy.Options.DEFAULTS.withProgress(progress -> System.out.println(".")));
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, FILE", "MYSQL, MYSQL", "POSTGRESQL, POSTGRESQL"})
    void endsWithEveryRow(Backend tables, Backend backend) throws IOException, InterruptedException {
        Random random = new Random(3);
        try (Database database = MovingInTest.tables(tables, ROWS);
                Database copy = new Database(tables);
                TestStore store = backend.create()) {
            int kills = 0;
            for (int steps = 3; ; steps += 4) {
                Process process = new ProcessBuilder(Jvm.command(KilledImportTest.class, database.url(), store.url()))
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                try {
                    if (process.inputReader()
                                    .lines()
                                    .filter("."::equals)
                                    .limit(steps)
                                    .count()
                            < steps) {
                        assertThat(process.waitFor()).isZero();
                        break;
                    }
                    Thread.sleep(random.nextInt(500));
                    kills++;
                } finally {
                    process.destroyForcibly().waitFor();
                }
            }
            assertThat(kills).isGreaterThan(1);
            try (EntityManagerFactory factory = Kindred.open(store.url(), MovingInTest.Item.class)) {
                assertThat(Checker.check(factory.unwrap(Datastore.class)).problems())
                        .isEmpty();
                Kindred.exportTables(factory, copy.source);
            }
            assertThat(copy.rows(List.of("item", "tag")).equals(database.rows(List.of("item", "tag"))))
                    .as("the same rows")
                    .isTrue();
        }
    }
}
