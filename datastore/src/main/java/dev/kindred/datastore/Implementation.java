package dev.kindred.datastore;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * Not for applications. The static methods of this package reach the code that does their work through this interface,
 * found by {@link java.util.ServiceLoader}, so that the API depends on nothing that depends on it. Each method does what its caller
 * documents.
 */
public interface Implementation {
    Datastore open(String url, Settings settings);

    Datastore open(DataSource dataSource, Settings settings);

    long export(Datastore datastore, OutputStream out);

    BulkLoad.Report restore(Datastore datastore, Path file, BulkLoad.Options options, DoubleConsumer progress)
            throws IOException;

    Checker.Report check(Datastore datastore, boolean repair);

    /** @param value an entity, or the value of a property */
    String toJson(@Nullable Object value);

    void writeJson(JsonGenerator out, Entity entity);

    Entity parseEntity(String json);

    @Nullable
    Object parseValue(String json);

    Entity readEntity(JsonParser in);

    @Nullable
    Object readValue(JsonParser in);

    int compare(@Nullable Object a, @Nullable Object b);

    long sizeOf(Entity entity);

    long rank(SearchFields fields, Entity entity, String text);

    Optional<Entity> movedRevision(Entity stored, UnaryOperator<Entity> move, UnaryOperator<Key> identity);
}
