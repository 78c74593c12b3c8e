package dev.kindred.internal.hibernate.tables;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.TableScan;
import dev.kindred.internal.ddl.SqlDatabase;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ends a copy: reads a table and its entities anew, and throws unless they have the same rows.
 *
 * @param entities reads one snapshot
 * @param exported whether the table is the copy */
record TableComparison(SqlDatabase database, Operations entities, boolean exported) {

    /** The sides differ. */
    static final class Mismatch extends PersistenceException {
        private static final long serialVersionUID = 1;

        Mismatch(String message) {
            super(message);
        }
    }

    /** Gives the digest that the two sides share. */
    TableDigest compare(CopiedTable table, Runnable onProgress) throws SQLException {
        TableDigest real;
        CompletableFuture<TableDigest> stored = CompletableFuture.supplyAsync(
                () -> digestOfEntities(table), work -> new Thread(work, "kindred-comparison").start());
        try {
            real = TableDigest.of(database, table, exported, onProgress);
        } finally {
            stored.handle((digest, failure) -> true).join();
        }
        TableDigest copied = BatchPipe.resultOf(stored);
        if (!real.matches(copied)) {
            throw new Mismatch("The table %s has %d rows, and the entities give %d. %s"
                    .formatted(table.name(), real.rows(), copied.rows(), firstDifference(table, real)));
        }
        return real;
    }

    private TableDigest digestOfEntities(CopiedTable table) {
        TableDigest digest = new TableDigest(table, exported);
        try (TableScan scan = TableScan.open(table.table(), new EntityReader(entities))) {
            scan.forEachRemaining(row -> digest.add(table.table().valuesOf(row)));
        }
        return digest;
    }

    private String firstDifference(CopiedTable table, TableDigest digest) throws SQLException {
        List<String> found = new ArrayList<>();
        database.stream(digest.select(), result -> {
            @Nullable Object[] row = digest.read(result);
            if (found.isEmpty()
                    && !TableDigest.isBlank(table.model(), row)
                    && table.model().holder().referenced() == null) {
                difference(table, digest, row).ifPresent(found::add);
            }
        });
        return found.isEmpty() ? "Some row is missing or repeated on one side." : found.get(0);
    }

    private Optional<String> difference(CopiedTable table, TableDigest digest, @Nullable Object[] row) {
        Key reference = (Key) table.model().holder().valueIn(row, (referenced, values) -> {
            throw new IllegalStateException();
        });
        Entity entity = reference == null
                ? null
                : Optional.ofNullable(
                                table.kind().isLocated()
                                        ? entities.locateAll(List.of(reference)).get(reference)
                                        : reference)
                        .flatMap(entities::get)
                        .orElse(null);
        if (entity == null) {
            return Optional.of("A row belongs to " + reference + ", which does not exist. Delete the row.");
        }
        List<@Nullable Object[]> others = table.table().rows().in(entity, new EntityReader(entities)).stream()
                .map(table.table()::valuesOf)
                .toList();
        List<Integer> differing = others.stream()
                .map(other -> table.present().stream()
                        .filter(column -> digest.hashOf(row, column) != digest.hashOf(other, column))
                        .toList())
                .min(Comparator.comparingInt(List::size))
                .orElse(table.present());
        return differing.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "%s differs in %s. %s"
                                .formatted(
                                        reference,
                                        differing.stream()
                                                .map(column -> table.table()
                                                        .columns()
                                                        .get(column)
                                                        .name())
                                                .collect(joining(", ")),
                                        exported
                                                ? "Give the column a type, precision or scale that holds the value."
                                                : "The attribute cannot hold the value, as a primitive cannot hold null. Change one of them."));
    }
}
