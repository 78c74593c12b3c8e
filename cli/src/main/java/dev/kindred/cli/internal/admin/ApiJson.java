package dev.kindred.cli.internal.admin;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.Limits;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The JSON of the remote API: entities as in an export, keys as text, and records by their components. */
public final class ApiJson {
    private static final int DEPTH = 7 * Limits.NESTING;

    public static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEPTH)
                            .maxStringLength(2 * Limits.ENTITY_BYTES)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(DEPTH)
                            .build())
                    .build())
            .addModule(new SimpleModule()
                    .addSerializer(Entity.class, writing(EntityJson::write))
                    .addDeserializer(Entity.class, reading(EntityJson::read))
                    .addSerializer(
                            EmbeddedEntity.class,
                            writing((out, values) -> out.writeRawValue(EntityJson.formatValue(values))))
                    .addDeserializer(EmbeddedEntity.class, reading(ApiJson::readValues))
                    .addSerializer(Key.class, writing((out, key) -> out.writeString(KeyText.format(key))))
                    .addDeserializer(Key.class, reading(in -> KeyText.parse(in.getString()))))
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(DeserializationFeature.WRAP_EXCEPTIONS)
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .build();

    private ApiJson() {}

    /** The body of a refusal, and the last line of a stream that failed. */
    public record Failure(String error) {}

    /** The last line of a query's results. */
    public record End(Admin.QueryOutcome end) {}

    /** The first line of the results of SQL. */
    public record Header(List<String> columns) {}

    /** Their last line. */
    public record RowCount(long end) {}

    private static EmbeddedEntity readValues(JsonParser in) {
        if (EntityJson.readValue(in) instanceof EmbeddedEntity values) {
            return values;
        }
        throw new IllegalArgumentException("The bindings are an object, as in {\"1\":42,\"name\":\"Ada\"}.");
    }

    private static <T> ValueSerializer<T> writing(BiConsumer<JsonGenerator, T> write) {
        return new ValueSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializationContext context) {
                write.accept(out, value);
            }
        };
    }

    private static <T> ValueDeserializer<T> reading(Function<JsonParser, T> read) {
        return new ValueDeserializer<>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) {
                return read.apply(in);
            }
        };
    }
}
