package dev.kindred.cli.internal.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.kindred.cli.internal.rows.ImportOptions;
import dev.kindred.cli.internal.rows.ImportReport;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.engine.Inventory;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** A store, in this process or behind a console. Bad input is an {@link IllegalArgumentException}. */
public interface Admin extends AutoCloseable {
    /** The most keys that a {@link Deletion} lists. */
    int LISTED_KEYS = 1_000;

    /**
     * A query to run.
     *
     * @param bindings the values of the parameters, by name or number
     * @param cursor where an earlier run ended
     * @param explain whether only to count the results, rather than to give them
     */
    record QueryRequest(
            String gql,
            @Nullable EmbeddedEntity bindings,
            @Nullable String namespace,
            @Nullable String cursor,
            boolean explain) {}

    /**
     * How a query ended.
     * @param cursor the position after the last result
     * @param hints about the kinds and properties in the query that the store has never had
     */
    record QueryOutcome(
            long results,
            @Nullable String cursor,
            Explanation explanation,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            List<String> hints) {}

    /**
     * The entities that a delete takes, the owned ones included, and the first of their keys.
     *
     * @param cleared how many others lose their reference to one of those
     */
    record Deletion(long entities, List<Key> keys, long cleared) {}

    /** The declared indexes, and those that queries have lacked. */
    record Indexes(List<IndexStatus> declared, List<IndexSuggestion> suggested) {}

    /** The entities that exist. */
    List<Entity> get(List<Key> keys);

    /** Stores entities in one transaction. */
    List<Key> put(List<Entity> entities);

    /** Deletes entities with all that they own, in one transaction. */
    Deletion delete(List<Key> keys, boolean dryRun);

    QueryOutcome query(QueryRequest request, Consumer<Entity> action);

    /** Returns the number of rows. */
    long sql(SqlRequest request, SqlRequest.Results results);

    List<Inventory.Size> kinds();

    Indexes indexes();

    /** Declares indexes, and waits until they are filled. Names that the store has never had need {@code anyway}. */
    void buildIndexes(List<Index> indexes, boolean anyway);

    void dropIndex(Index index);

    Checker.Report check(boolean repair);

    void export(OutputStream out) throws IOException;

    ImportReport importFile(Path file, ImportOptions options, DoubleConsumer progress) throws IOException;

    @Override
    void close();
}
