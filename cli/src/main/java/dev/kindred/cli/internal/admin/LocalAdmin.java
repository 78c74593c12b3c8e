package dev.kindred.cli.internal.admin;

import dev.kindred.cli.internal.gql.Gql;
import dev.kindred.cli.internal.gql.Schemas;
import dev.kindred.cli.internal.rows.Import;
import dev.kindred.cli.internal.rows.ImportOptions;
import dev.kindred.cli.internal.rows.ImportReport;
import dev.kindred.datastore.Backup;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.engine.Inventory;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** Works on a datastore, and closes it at the end. */
public record LocalAdmin(Datastore datastore) implements Admin {
    @Override
    public List<Entity> get(List<Key> keys) {
        List<Key> whole = new Schemas(datastore).locate(keys, datastore);
        Map<Key, Entity> found = datastore.getAll(whole);
        return whole.stream().map(found::get).filter(Objects::nonNull).toList();
    }

    @Override
    public List<Key> put(List<Entity> entities) {
        MapperRules versions = MapperRules.of(datastore.kinds());
        List<Key> versioned = entities.stream()
                .map(Entity::key)
                .filter(key -> key.isComplete() && versions.hasVersion(key.kind()))
                .toList();
        if (versioned.isEmpty()) {
            return datastore.putAll(entities);
        }
        return datastore.transact(
                transaction -> {
                    Map<Key, Entity> stored = transaction.getAll(versioned);
                    return transaction.putAll(entities.stream()
                            .map(entity -> versions.raised(stored.get(entity.key()), entity))
                            .toList());
                },
                Transaction.Option.CROSS_GROUP);
    }

    @Override
    public Deletion delete(List<Key> keys, boolean dryRun) {
        return delete(keys, dryRun, deletion -> {});
    }

    /** Like {@link #delete(List, boolean)}, but {@code approval} may refuse what it would take. */
    public Deletion delete(List<Key> keys, boolean dryRun, Consumer<Transaction.Deletions> approval) {
        Schemas schemas = new Schemas(datastore);
        return datastore.transact(
                transaction -> {
                    transaction.deleteAll(schemas.locate(keys, transaction));
                    Transaction.Deletions all = transaction.deletions();
                    Deletion deletion = new Deletion(
                            all.deleted().size(),
                            all.deleted().stream().limit(LISTED_KEYS).toList(),
                            all.cleared());
                    approval.accept(all);
                    if (dryRun) {
                        transaction.checkConstraints();
                        transaction.rollback();
                    }
                    return deletion;
                },
                Transaction.Option.CROSS_GROUP);
    }

    @Override
    public QueryOutcome query(QueryRequest request, Consumer<Entity> action) {
        Query query = Gql.parse(
                request.gql(),
                Objects.requireNonNullElse(request.namespace(), ""),
                request.bindings() == null ? Map.of() : request.bindings().properties(),
                datastore);
        if (request.cursor() != null) {
            query = query.startAt(Cursor.parse(request.cursor())).offset(0);
        }
        try (Results results = datastore.run(query)) {
            long count = 0;
            for (; results.hasNext(); count++) {
                Entity entity = results.next();
                if (!request.explain()) {
                    action.accept(entity);
                }
            }
            return new QueryOutcome(
                    count,
                    Objects.toString(results.cursor(), null),
                    results.explain(),
                    Schemas.unknown(datastore, query));
        }
    }

    @Override
    public long sql(SqlRequest request, SqlRequest.Results results) {
        return SqlRun.run(datastore, request, results);
    }

    @Override
    public List<Inventory.Size> kinds() {
        return Inventory.sizes(datastore);
    }

    @Override
    public Indexes indexes() {
        return new Indexes(datastore.indexes(), datastore.indexSuggestions());
    }

    @Override
    public void buildIndexes(List<Index> indexes, boolean anyway) {
        List<String> hints = indexes.stream()
                .flatMap(index -> Schemas.unknown(datastore, index).stream())
                .distinct()
                .toList();
        if (!hints.isEmpty() && !anyway) {
            throw new IllegalArgumentException("Nothing was built. " + String.join(" ", hints)
                    + " If the names are right, give the option --anyway.");
        }
        datastore.declare(indexes.toArray(Index[]::new));
        datastore.awaitIndexes();
    }

    @Override
    public void dropIndex(Index index) {
        if (datastore.indexes().stream().noneMatch(status -> status.index().equals(index))) {
            throw new IllegalArgumentException(
                    "There is no index " + index + ". Write it as the list of indexes does.");
        }
        datastore.dropIndex(index);
    }

    @Override
    public Checker.Report check(boolean repair) {
        return repair ? Checker.repair(datastore) : Checker.check(datastore);
    }

    @Override
    public void export(OutputStream out) {
        Backup.export(datastore, out);
    }

    @Override
    public ImportReport importFile(Path file, ImportOptions options, DoubleConsumer progress) {
        return Import.run(datastore, file, options, progress);
    }

    @Override
    public void close() {
        datastore.close();
    }
}
