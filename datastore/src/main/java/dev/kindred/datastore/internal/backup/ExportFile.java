package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.JacksonIOException;

/** One reading of an export or a seed file. It hands on the entities, and keeps all else. */
final class ExportFile {
    final List<KindSchema> kinds = new ArrayList<>();
    final Map<String, Long> nextIds = new LinkedHashMap<>();

    /** Whether the file starts with an export's first line, and so must end with an export's last. */
    boolean isExport;

    private long records;
    private long entities;
    private boolean ended;

    /** Reads to the end, and gives each entity with its line to {@code action}. */
    void read(InputStream stream, ObjLongConsumer<Entity> action) {
        try (JsonParser in = JsonInput.open(stream)) {
            try {
                while (in.nextToken() != null) {
                    long line = in.currentTokenLocation().getLineNr();
                    Entity entity = readRecord(in, line);
                    if (entity != null) {
                        action.accept(entity, line);
                    }
                }
            } catch (JacksonIOException e) {
                throw e;
            } catch (JacksonException e) {
                String problem =
                        String.valueOf(e.getOriginalMessage()).contains("end-of-input") || (isExport && isExhausted(in))
                                ? "The file ends in the middle of a record, so it was cut short."
                                : JsonInput.describe(e);
                throw refusal("Line " + in.currentLocation().getLineNr() + ": " + problem, e);
            }
        }
        if (records == 0) {
            throw refusal("The file holds no record. If it is an export, that export failed.", null);
        }
        if (isExport && !ended) {
            throw refusal(
                    "The export lacks its last line, {\"end\":...}, so it was cut short after " + entities
                            + " entities.",
                    null);
        }
    }

    private static boolean isExhausted(JsonParser in) {
        return in.releaseBuffered(OutputStream.nullOutputStream()) == 0;
    }

    private @Nullable Entity readRecord(JsonParser in, long line) {
        try {
            Object tree = JsonInput.tree(in);
            records++;
            if (ended) {
                throw new IllegalArgumentException(
                        "The export has ended, and more follows. Restore one file at a time.");
            }
            if (tree instanceof Map<?, ?> map && !map.containsKey("key") && readOther(map)) {
                return null;
            }
            entities++;
            return JsonInput.entity(tree);
        } catch (IllegalArgumentException | DatastoreException e) {
            throw refusal("Line " + line + ": " + e.getMessage(), e);
        }
    }

    private boolean readOther(Map<?, ?> tree) {
        if (tree.containsKey("kindred")) {
            readHeader(tree);
        } else if (tree.size() == 1 && JsonInput.value(tree.get("schema")) instanceof EmbeddedEntity schema) {
            kinds.add(readSchema(schema));
        } else if (tree.size() == 1 && tree.containsKey("ids")) {
            JsonFields ids = new JsonFields(tree.get("ids"), "An id counter", "kind", "next");
            nextIds.put(ids.required("kind", String.class), ids.required("next", Long.class));
        } else if (tree.size() == 1 && tree.containsKey("end")) {
            readEnd(new JsonFields(tree.get("end"), "The last line", "entities").required("entities", Long.class));
        } else {
            return false;
        }
        return true;
    }

    private static KindSchema readSchema(EmbeddedEntity parts) {
        KindSchema schema = KindSchema.fromEmbedded(parts);
        EmbeddedEntity understood = schema.toEmbedded();
        parts.properties().forEach((name, value) -> {
            if (!understood.has(name)
                    && !Boolean.FALSE.equals(value)
                    && !List.of().equals(value)) {
                throw new IllegalArgumentException("This release knows no part '" + name + "' of a schema.");
            }
        });
        return schema;
    }

    private void readHeader(Map<?, ?> tree) {
        if (records > 1) {
            throw new IllegalArgumentException("Another export starts here. Restore one file at a time.");
        }
        if (!Objects.equals(tree.get("format"), Export.FORMAT)) {
            throw new IllegalArgumentException("The export has format " + tree.get("format")
                    + ", and this release reads format " + Export.FORMAT + ". Use a newer one.");
        }
        isExport = true;
    }

    private void readEnd(long promised) {
        if (!isExport) {
            throw new IllegalArgumentException("This is the last line of an export whose first line is missing.");
        }
        if (promised != entities) {
            throw new IllegalArgumentException("The export had " + promised + " entities, and this file has " + entities
                    + ". If you changed it on purpose, correct the number in this line.");
        }
        ended = true;
    }

    private static IllegalArgumentException refusal(String problem, @Nullable Throwable cause) {
        return new IllegalArgumentException(problem + " Nothing was stored.", cause);
    }
}
