package dev.kindred.datastore.internal.boot;

import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Implementation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.SearchFields;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.backup.Export;
import dev.kindred.datastore.internal.backup.JsonInput;
import dev.kindred.datastore.internal.backup.JsonOutput;
import dev.kindred.datastore.internal.backup.Restore;
import dev.kindred.datastore.internal.catalog.RevisionEntities;
import dev.kindred.datastore.internal.check.StoreCheck;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.commit.TransactionSize;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.internal.engine.StoreUrls;
import dev.kindred.datastore.internal.text.Document;
import dev.kindred.datastore.internal.text.TextQuery;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/** The one {@link Implementation}. */
public final class KindredImplementation implements Implementation {
    @Override
    public Datastore open(String url, Settings settings) {
        return Engine.open(StoreUrls.open(url, settings), settings);
    }

    @Override
    public Datastore open(DataSource dataSource, Settings settings) {
        return Engine.open(StoreUrls.open(dataSource, settings), settings);
    }

    @Override
    public long export(Datastore datastore, OutputStream out) {
        return Export.write(Engine.catalogsOf(datastore), out);
    }

    @Override
    public BulkLoad.Report restore(Datastore datastore, Path file, BulkLoad.Options options, DoubleConsumer progress)
            throws IOException {
        return new Restore(datastore.joining(() -> null), file, options, progress).run();
    }

    @Override
    public Checker.Report check(Datastore datastore, boolean repair) {
        return StoreCheck.run(Engine.catalogsOf(datastore), repair);
    }

    @Override
    public String toJson(@Nullable Object value) {
        return JsonOutput.text(
                value instanceof Entity entity ? out -> writeJson(out, entity) : out -> JsonOutput.value(out, value));
    }

    @Override
    public void writeJson(JsonGenerator out, Entity entity) {
        JsonOutput.entity(out, entity.key(), entity);
    }

    @Override
    public Entity parseEntity(String json) {
        return JsonInput.entity(JsonInput.tree(json));
    }

    @Override
    public @Nullable Object parseValue(String json) {
        return JsonInput.value(JsonInput.tree(json));
    }

    @Override
    public Entity readEntity(JsonParser in) {
        return JsonInput.entity(JsonInput.tree(in));
    }

    @Override
    public @Nullable Object readValue(JsonParser in) {
        return JsonInput.value(JsonInput.tree(in));
    }

    @Override
    public int compare(@Nullable Object a, @Nullable Object b) {
        return Arrays.compareUnsigned(OrderedValues.encode(a), OrderedValues.encode(b));
    }

    @Override
    public long sizeOf(Entity entity) {
        return TransactionSize.of(entity);
    }

    @Override
    public long rank(SearchFields fields, Entity entity, String text) {
        TextQuery query = TextQuery.parse(List.of(text), fields.language());
        Document document = new Document(entity, fields);
        return query.matches(document) ? query.rank(document) : 0;
    }

    @Override
    public Optional<Entity> movedRevision(Entity stored, UnaryOperator<Entity> move, UnaryOperator<Key> identity) {
        return RevisionEntities.following(stored, move, identity);
    }
}
