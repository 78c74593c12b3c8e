package dev.kindred.internal.model;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.datastore.internal.table.KeyFormat;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A kind's ids: how they lie in its keys, and how each part is stored. Only a composite id has several.
 */
public record IdScheme(KeyFormat format, List<BasicCodec> parts) {
    public static IdScheme of(String kind, List<BasicCodec> parts, boolean composite) {
        return new IdScheme(
                KeyFormat.of(
                        kind,
                        parts.stream().<Class<?>>map(BasicCodec::storedType).toList(),
                        composite),
                List.copyOf(parts));
    }

    /** Reads what {@link #describe} gave. */
    public static IdScheme parse(String kind, String described) {
        KeyFormat format = KeyFormat.parse(kind, described);
        return new IdScheme(
                format, format.parts().stream().map(BasicCodec::unchanged).toList());
    }

    /** The reference for an id that is stored as it is. */
    public static Key referenceTo(String kind, Object id) {
        return KeyFormat.of(kind, List.of(id.getClass()), false).keyOf(List.of(id));
    }

    public String kind() {
        return format.kind();
    }

    public IdForm form() {
        return format.form();
    }

    /** The stored types of the parts. */
    public String describe() {
        return format.describe();
    }

    public IdScheme forKind(String other) {
        return new IdScheme(new KeyFormat(other, format.form(), format.parts()), parts);
    }

    /**
     * The reference for an id of other types. Each part goes by way of its text, but a number becomes the low half of a UUID.
     *
     * @throws IllegalArgumentException if a part cannot be converted
     */
    public Key converting(List<@Nullable Object> id) {
        if (id.size() != parts.size() || id.contains(null)) {
            throw new IllegalArgumentException("a part is missing");
        }
        List<Object> converted = new ArrayList<>();
        for (int i = 0; i < id.size(); i++) {
            Class<?> type = parts.get(i).storedType();
            Object part = requireNonNull(id.get(i));
            if (part instanceof Key key && type != Key.class) {
                part = KeyFormat.of(kind(), List.of(key.name() == null ? Long.class : String.class), false)
                        .partsOf(key)
                        .get(0);
            }
            if (part instanceof String && parts.get(i).fromText() != null) {
                part = requireNonNull(parts.get(i).read(part));
            }
            converted.add(
                    type == UUID.class && part instanceof Long number
                            ? new UUID(0, number)
                            : format.converted(i, part));
        }
        return keyOf(converted);
    }

    /** The reference to the entity with this id. */
    public Key keyOf(List<?> id) {
        return format.keyOf(id);
    }

    /** The first of the {@link #partsOf} a key. */
    public Object firstPartOf(Key key) {
        return form() == IdForm.NUMBER && key.id() > 0
                ? (Object) key.id()
                : partsOf(key).get(0);
    }

    /** The id of the entity with this key or reference. */
    public List<Object> partsOf(Key key) {
        try {
            return format.partsOf(key);
        } catch (IllegalArgumentException e) {
            throw new PersistenceException(e.getMessage(), e.getCause());
        }
    }
}
