package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.User;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads what {@link JsonOutput} or a person wrote: first into a tree of maps and lists, and from that into values. */
public final class JsonInput {
    /** One level of embedding takes up to five of JSON. */
    static final int DEPTH = 6 * Limits.NESTING;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEPTH)
                    .maxStringLength(2 * Limits.ENTITY_BYTES)
                    .build())
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonInput() {}

    static JsonParser open(InputStream in) {
        return FACTORY.createParser(ObjectReadContext.empty(), in);
    }

    /** The parser's complaint, without its advice to programmers. */
    static String describe(JacksonException e) {
        return "This is not JSON: "
                + String.valueOf(e.getOriginalMessage())
                        .replaceFirst("(?s)( \\((start marker|for \\w+ starting|consider)|: (enable|maybe)).*", "")
                        .replaceFirst("Non-standard token '(NaN|-?Infinity)'", "write $1 as {\"\\$double\":\"$1\"}")
                + ".";
    }

    public static @Nullable Object tree(String json) {
        try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            if (in.nextToken() == null) {
                throw new IllegalArgumentException("A JSON value is needed, and there is none.");
            }
            Object tree = tree(in);
            if (in.nextToken() != null) {
                throw new IllegalArgumentException("One JSON value is needed, and there are more.");
            }
            return tree;
        } catch (JacksonException e) {
            throw new IllegalArgumentException(describe(e), e);
        }
    }

    public static @Nullable Object tree(JsonParser in) {
        return switch (in.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                for (String name = in.nextName(); name != null; name = in.nextName()) {
                    in.nextToken();
                    fields.put(name, tree(in));
                }
                yield fields;
            }
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(tree(in));
                }
                yield elements;
            }
            case VALUE_STRING -> in.getString();
            case VALUE_NUMBER_INT ->
                in.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? in.getDecimalValue()
                        : (Object) in.getLongValue();
            case VALUE_NUMBER_FLOAT -> ScalarType.DOUBLE.parse(in.getString());
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            default -> null;
        };
    }

    public static Entity entity(@Nullable Object tree) {
        if (!(tree instanceof Map<?, ?> map && map.containsKey("key"))) {
            throw new IllegalArgumentException(
                    "An entity looks like {\"key\":[\"Post\",1],\"properties\":{\"title\":\"Hello\"}}, and this has no key. Plain rows are imported with a kind.");
        }
        JsonFields fields = new JsonFields(tree, "An entity", "key", "namespace", "properties", "unindexed");
        return fill(Entity.builder(key(fields, "key")), fields).build();
    }

    private static <B extends PropertyContainer.Builder<B>> B fill(B builder, JsonFields fields) {
        Map<?, ?> properties = Objects.requireNonNullElse(fields.optional("properties", Map.class), Map.of());
        List<?> unindexed = Objects.requireNonNullElse(fields.optional("unindexed", List.class), List.of());
        for (Object name : unindexed) {
            if (name == null || !properties.containsKey(name)) {
                throw new IllegalArgumentException(
                        "'" + name + "' is listed as unindexed, but is not among the properties.");
            }
        }
        return fill(builder, properties, new HashSet<>(unindexed));
    }

    private static <B extends PropertyContainer.Builder<B>> B fill(B builder, Map<?, ?> properties, Set<?> unindexed) {
        properties.forEach((name, tree) -> {
            Object value;
            try {
                value = value(tree);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("Property '" + name + "': " + e.getMessage(), e);
            }
            builder.set((String) name, value, !unindexed.contains(name));
        });
        return builder;
    }

    private static Key key(JsonFields fields, String name) {
        Key key =
                fields.get(name) instanceof String text ? KeyText.parse(text) : path(fields.required(name, List.class));
        String namespace = fields.optional("namespace", String.class);
        return namespace == null ? key : key.inNamespace(namespace);
    }

    private static Key path(List<?> path) {
        Key key = null;
        for (int i = 0; i < path.size() && path.get(i) instanceof String kind; i += 2) {
            if (i + 1 == path.size()) {
                return Key.incomplete(kind).withParent(key);
            } else if (path.get(i + 1) instanceof String name) {
                key = Key.of(kind, name).withParent(key);
            } else if (path.get(i + 1) instanceof Long id) {
                key = Key.of(kind, id).withParent(key);
            } else {
                break;
            }
        }
        if (key == null || 2 * key.depth() != path.size()) {
            throw new IllegalArgumentException(path
                    + " is not a key. List each kind with its id or name, as in [\"Post\",1,\"Comment\",\"first\"].");
        }
        return key;
    }

    public static @Nullable Object value(@Nullable Object tree) {
        if (tree instanceof List<?> list) {
            return list.stream().map(JsonInput::value).toList();
        }
        if (!(tree instanceof Map<?, ?> map)) {
            return tree;
        }
        for (Object name : map.keySet()) {
            if (name instanceof String type && type.startsWith("$")) {
                return typed(type, map);
            }
        }
        return fill(EmbeddedEntity.builder(), map, Set.of()).build();
    }

    private static Object typed(String type, Map<?, ?> map) {
        return switch (type) {
            case "$key" -> key(new JsonFields(map, "A key", type, "namespace"), type);
            case "$embedded" -> {
                JsonFields fields = new JsonFields(
                        new JsonFields(map, type, type).get(type),
                        "An embedded entity",
                        "key",
                        "namespace",
                        "properties",
                        "unindexed");
                yield fill(EmbeddedEntity.builder(), fields)
                        .key(fields.get("key") == null ? null : key(fields, "key"))
                        .build();
            }
            case "$tagged" -> {
                JsonFields fields = new JsonFields(map, "A tagged value", type, "meaning", "indexed");
                long meaning = fields.required("meaning", Long.class);
                yield new Tagged(
                        meaning == (int) meaning ? (int) meaning : -1,
                        value(fields.get(type)),
                        fields.required("indexed", Boolean.class));
            }
            case "$user" -> {
                JsonFields fields = new JsonFields(map, "A user", type, "authDomain", "userId", "federatedIdentity");
                yield new User(
                        fields.required(type, String.class),
                        fields.required("authDomain", String.class),
                        fields.optional("userId", String.class),
                        fields.optional("federatedIdentity", String.class));
            }
            default ->
                ScalarType.labelled(type.substring(1))
                        .parse(new JsonFields(map, "A typed value", type).required(type, String.class));
        };
    }
}
