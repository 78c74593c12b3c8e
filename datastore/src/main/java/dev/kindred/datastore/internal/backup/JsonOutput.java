package dev.kindred.datastore.internal.backup;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.User;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Writes values as docs/export-format.md says. */
public final class JsonOutput {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(JsonInput.DEPTH)
                    .build())
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .rootValueSeparator("")
            .build();

    private JsonOutput() {}

    static JsonGenerator open(OutputStream out) {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    }

    public static String text(Consumer<JsonGenerator> content) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            content.accept(out);
        }
        return text.toString();
    }

    public static void entity(JsonGenerator out, @Nullable Key key, PropertyContainer entity) {
        out.writeStartObject();
        if (key != null) {
            key(out, "key", "namespace", key);
        }
        properties(out.writeName("properties"), entity);
        if (hasUnindexed(entity)) {
            out.writeArrayPropertyStart("unindexed");
            entity.properties().keySet().stream()
                    .filter(name -> !entity.isIndexed(name))
                    .forEach(out::writeString);
            out.writeEndArray();
        }
        out.writeEndObject();
    }

    private static boolean hasUnindexed(PropertyContainer entity) {
        return !entity.properties().keySet().stream().allMatch(entity::isIndexed);
    }

    private static void properties(JsonGenerator out, PropertyContainer entity) {
        out.writeStartObject();
        entity.properties().forEach((name, value) -> value(out.writeName(name), value));
        out.writeEndObject();
    }

    private static void key(JsonGenerator out, String pathField, String namespaceField, Key key) {
        out.writeArrayPropertyStart(pathField);
        for (Key element : key.path()) {
            out.writeString(element.kind());
            if (element.name() != null) {
                out.writeString(element.name());
            } else if (element.isComplete()) {
                out.writeNumber(element.id());
            }
        }
        out.writeEndArray();
        if (!key.namespace().isEmpty()) {
            out.writeStringProperty(namespaceField, key.namespace());
        }
    }

    public static void value(JsonGenerator out, @Nullable Object value) {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Long number) {
            out.writeNumber(number);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            out.writeNumber(number);
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            list.forEach(element -> value(out, element));
            out.writeEndArray();
        } else if (value instanceof EmbeddedEntity embedded && isPlain(embedded)) {
            properties(out, embedded);
        } else {
            typed(out.writeStartObject(), value);
            out.writeEndObject();
        }
    }

    private static boolean isPlain(EmbeddedEntity embedded) {
        return embedded.key() == null
                && !hasUnindexed(embedded)
                && embedded.properties().keySet().stream().noneMatch(name -> name.startsWith("$"));
    }

    private static void typed(JsonGenerator out, Object value) {
        if (value instanceof Key key) {
            key(out, "$key", "namespace", key);
        } else if (value instanceof EmbeddedEntity embedded) {
            entity(out.writeName("$embedded"), embedded.key(), embedded);
        } else if (value instanceof Tagged tagged) {
            value(out.writeName("$tagged"), tagged.value());
            out.writeNumberProperty("meaning", tagged.meaning());
            out.writeBooleanProperty("indexed", tagged.indexed());
        } else if (value instanceof User user) {
            out.writeStringProperty("$user", user.email());
            out.writeStringProperty("authDomain", user.authDomain());
            value(out.writeName("userId"), user.userId());
            value(out.writeName("federatedIdentity"), user.federatedIdentity());
        } else {
            ScalarType type = requireNonNull(ScalarType.of(value), () -> value.getClass() + " is not a stored value");
            out.writeStringProperty("$" + type.label(), type.format(value));
        }
    }
}
