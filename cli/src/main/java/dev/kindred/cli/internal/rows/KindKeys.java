package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.datastore.internal.table.KeyFormat;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes keys of the ids that a file has for one kind: as its mapping does, or else like those that are stored. */
final class KindKeys {
    private static final int REMEMBERED_PARENTS = 10_000;

    private final Datastore datastore;
    private final KindSchema schema;
    private final String namespace;
    private final @Nullable KeyFormat format;
    private final @Nullable ScalarType type;

    /** Whole keys by reference. In a kind that owns itself, these are also the file's rows, which are not stored yet. */
    private final Map<Key, Key> places = new HashMap<>();

    KindKeys(Datastore datastore, KindSchema schema, String namespace) {
        this.datastore = datastore;
        this.schema = schema;
        this.namespace = namespace;
        this.format = MappedColumn.of(schema).stream()
                .filter(column -> Query.KEY.equals(column.property()))
                .map(column -> requireNonNull(column.id()).format())
                .findFirst()
                .orElse(null);
        this.type = format != null
                ? (format.form() == IdForm.NUMBER ? ScalarType.INTEGER : ScalarType.STRING)
                : anyStored()
                        .map(entity -> entity.key().name() == null ? ScalarType.INTEGER : ScalarType.STRING)
                        .orElse(null);
    }

    Optional<Entity> anyStored() {
        return datastore.first(Query.kind(schema.kind()).inNamespace(namespace).keysOnly());
    }

    /** Integer for ids and string for names; null if nothing tells. */
    @Nullable
    ScalarType type() {
        return type;
    }

    /** The key for a bare id or name, or for a key as text. */
    Key parse(String text) {
        if (text.endsWith(")") && (type != ScalarType.STRING || text.contains(schema.kind() + "("))) {
            return KeyText.parse(text);
        }
        Object number = type == ScalarType.STRING ? null : CellFormat.POINT.read(text);
        // A program that has read ids as doubles writes them as 1.0.
        Object id = number == null ? null : Conversions.convert(number, ScalarType.INTEGER, null);
        if (format != null && format.parts().size() == 1) {
            return of(List.of(id != null ? id : text));
        }
        return id instanceof Long whole ? Key.of(schema.kind(), whole) : Key.of(schema.kind(), text);
    }

    /** The key for the parts of a mapped id. */
    Key of(List<Object> parts) {
        KeyFormat mapped = requireNonNull(format);
        List<Object> id = new ArrayList<>(parts);
        for (int i = 0; i < id.size(); i++) {
            try {
                id.set(i, mapped.parts().get(i).isInstance(id.get(i)) ? id.get(i) : mapped.converted(i, id.get(i)));
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new IllegalArgumentException(
                        "'%s' is no id of %s, whose ids are of type %s."
                                .formatted(id.get(i), schema.kind(), mapped.describe()),
                        e);
            }
        }
        Key key = mapped.keyOf(id);
        return key.namespace().isEmpty() ? key.inNamespace(namespace) : key;
    }

    /** The whole key of a parent, which may have parents itself. */
    Key locate(Key reference) {
        if (!schema.located()) {
            return reference;
        }
        if (places.size() > REMEMBERED_PARENTS && !ownsItself()) {
            places.clear();
        }
        Key place = places.computeIfAbsent(
                reference, unused -> datastore.locateAll(List.of(reference)).get(reference));
        if (place == null) {
            throw new IllegalArgumentException(
                    "The row's owner " + reference + " does not exist. Import owners before what they own.");
        }
        return place;
    }

    /** Takes the key of a row, which a later row may have as its parent. */
    void remember(Key key) {
        if (ownsItself()) {
            places.put(key.withParent(null), key);
        }
    }

    private boolean ownsItself() {
        return schema.owners().contains(schema.kind());
    }
}
