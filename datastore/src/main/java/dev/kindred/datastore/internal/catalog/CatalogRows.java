package dev.kindred.datastore.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.KindFeatures;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.ValueCodec;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The catalog as rows: one for its version, and one for each namespace, kind and property. */
final class CatalogRows {
    /** A store has the first format plus a flag for each feature that it uses, so it stays open to older releases without them. */
    private static final int FIRST_FORMAT = 1;

    private static final int JOURNAL = 1;
    private static final int COLLATED_INDEX = 2;
    private static final int FORMAT = FIRST_FORMAT + JOURNAL + COLLATED_INDEX;
    private static final int NAMESPACE = 1;
    private static final int KIND = 2;
    private static final int PROPERTY = 3;
    private static final int DROPPED = 4;

    private CatalogRows() {}

    static long versionIn(byte @Nullable [] versionRow) {
        return versionRow == null ? 0 : Bodies.version(versionRow);
    }

    static Catalog read(Snapshot snapshot) {
        List<List<Row>> rows =
                snapshot.scanAll(List.of(Range.only(Layout.catalogVersion()), Range.prefixed(Layout.catalog())));
        if (rows.get(0).isEmpty()) {
            return Catalog.EMPTY;
        }
        try {
            ByteReader header = new ByteReader(rows.get(0).get(0).value());
            long version = header.bigEndian(Long.BYTES);
            int format = header.smallVarint();
            if (format > FORMAT) {
                throw new StoreException(
                        "The store has format %d, and this release of Kindred reads up to %d. Upgrade Kindred."
                                .formatted(format, FORMAT));
            }
            Catalog catalog = new Catalog(
                    version,
                    header.smallVarint(),
                    new HashMap<>(Catalog.EMPTY.namespaces()),
                    new HashMap<>(),
                    new HashSet<>(),
                    header.hasMore() ? CacheState.read(header) : null,
                    ((format - FIRST_FORMAT) & JOURNAL) != 0);
            rows.get(1).forEach(row -> readRow(row, catalog));
            return catalog.with(catalog.kinds());
        } catch (IllegalArgumentException | ClassCastException | IndexOutOfBoundsException e) {
            throw new StoreException("The store's catalog is damaged (" + e.getMessage() + "). Restore a backup.", e);
        }
    }

    private static void readRow(Row row, Catalog into) {
        ByteReader key = new ByteReader(row.key(), Layout.catalog().length);
        int type = key.next();
        String name = key.terminatedText();
        EmbeddedEntity fields = (EmbeddedEntity) required(ValueCodec.read(new ByteReader(row.value())));
        switch (type) {
            case NAMESPACE -> into.namespaces().put(name, number(fields, "id"));
            case DROPPED -> into.dropped().add(number(fields, "id"));
            case KIND -> into.kinds().put(name, readKind(name, fields));
            case PROPERTY ->
                required(into.kind(name))
                        .put(new PropertyInfo(
                                required(fields.getString("name")),
                                (int) key.bigEndian(Integer.BYTES),
                                number(fields, "index"),
                                number(fields, "facts"),
                                number(fields, "types"),
                                Objects.requireNonNullElse(fields.getLong("recount"), 0L),
                                fields.getString("references"),
                                fields.get("default"),
                                fields.has("keepsNull"),
                                fields.has("numbers")
                                        ? ValueType.valueOf(fields.require("numbers", String.class))
                                        : null));
            default -> throw new IllegalArgumentException("a row is of the unknown type " + type);
        }
    }

    private static KindInfo readKind(String name, EmbeddedEntity fields) {
        KindInfo kind = new KindInfo(name, number(fields, "id"));
        kind.epoch = number(fields, "epoch");
        kind.populated = flag(fields, "populated");
        kind.handNumbered = flag(fields, "handNumbered");
        kind.located = flag(fields, "located");
        kind.locked = fields.has("locked");
        kind.lockedWhole = fields.has("lockedWhole");
        kind.features = KindFeatures.readFrom(fields);
        kind.owners.addAll(fields.getList("owners", String.class));
        kind.ancestors.addAll(fields.getList("ancestors", String.class));
        EmbeddedEntity renames = fields.getEmbedded("names");
        if (renames != null) {
            Map<String, List<String>> names = new HashMap<>();
            renames.properties().keySet().forEach(path -> names.put(path, renames.getList(path, String.class)));
            kind.renames = new PropertyAliases(names);
        }
        EmbeddedEntity notes = fields.getEmbedded("notes");
        if (notes != null) {
            notes.properties().keySet().forEach(note -> kind.notes.put(note, notes.require(note, String.class)));
        }
        EmbeddedEntity collations = fields.getEmbedded("collations");
        if (collations != null) {
            collations
                    .properties()
                    .keySet()
                    .forEach(path ->
                            kind.collations.put(path, Collation.valueOf(collations.require(path, String.class))));
        }
        for (EmbeddedEntity index : fields.getList("indexes", EmbeddedEntity.class)) {

            kind.indexes.add(new IndexInfo(
                    number(index, "id"),
                    Index.fromEmbedded(name, index),
                    IndexStatus.State.valueOf(required(index.getString("state")))));
        }
        return kind;
    }

    private static int number(EmbeddedEntity fields, String name) {
        return required(fields.getLong(name)).intValue();
    }

    private static boolean flag(EmbeddedEntity fields, String name) {
        return required(fields.getBoolean(name));
    }

    private static <T> T required(@Nullable T part) {
        if (part == null) {
            throw new IllegalArgumentException("a part is missing");
        }
        return part;
    }

    static void writeChanges(Catalog before, Catalog after, Batch batch) {
        ByteWriter header = new ByteWriter().put(Bodies.versionPrefix(after.version()));
        int format = FIRST_FORMAT + (after.journaled() ? JOURNAL : 0) + (after.hasCollatedIndex() ? COLLATED_INDEX : 0);
        header.varint(format).varint(after.nextId());
        if (after.cache() != null) {
            after.cache().write(header);
        }
        batch.put(Layout.catalogVersion(), header.toArray());
        before.namespaces().forEach((name, id) -> {
            if (after.dropped().contains(id)) {
                batch.delete(key(NAMESPACE, name).toArray());
                put(batch, key(DROPPED, id.toString()), EmbeddedEntity.builder().set("id", id));
            }
        });
        before.dropped().stream()
                .filter(id -> !after.dropped().contains(id))
                .forEach(id -> batch.delete(key(DROPPED, id.toString()).toArray()));
        after.namespaces().forEach((name, id) -> {
            if (before.namespaceId(name) == 0) {
                put(batch, key(NAMESPACE, name), EmbeddedEntity.builder().set("id", id));
            }
        });
        after.kinds().forEach((name, kind) -> {
            KindInfo old = before.kind(name);
            if (!kind.equals(old)) {
                put(batch, key(KIND, name), fieldsOf(kind));
                for (PropertyInfo property : kind.properties()) {
                    if (old == null || !property.equals(old.property(property.name()))) {
                        put(batch, key(PROPERTY, name).bigEndian(property.id(), Integer.BYTES), fieldsOf(property));
                    }
                }
            }
        });
    }

    private static EmbeddedEntity.Builder fieldsOf(KindInfo kind) {
        EmbeddedEntity.Builder notes = EmbeddedEntity.builder();
        kind.notes.forEach(notes::set);
        EmbeddedEntity.Builder names = EmbeddedEntity.builder();
        kind.renames.names().forEach(names::set);
        EmbeddedEntity.Builder fields = EmbeddedEntity.builder();
        if (kind.lockedWhole) {
            fields.set("lockedWhole", true);
        }
        if (kind.locked) {
            fields.set("locked", true);
        }
        if (!kind.collations.isEmpty()) {
            EmbeddedEntity.Builder collations = EmbeddedEntity.builder();
            kind.collations.forEach((path, collation) -> collations.set(path, collation.name()));
            fields.set("collations", collations.build());
        }
        return kind.features
                .writeTo(fields)
                .set("id", kind.id())
                .set("epoch", kind.epoch)
                .set("populated", kind.populated)
                .set("handNumbered", kind.handNumbered)
                .set("located", kind.located)
                .set("owners", kind.owners)
                .set("ancestors", kind.ancestors)
                .set("notes", notes.build())
                .set("names", names.build())
                .set("indexes", kind.indexes.stream().map(CatalogRows::valueOf).toList());
    }

    private static EmbeddedEntity valueOf(IndexInfo index) {
        return index.definition().toEmbedded().toBuilder()
                .set("id", index.id())
                .set("state", index.state().name())
                .build();
    }

    private static EmbeddedEntity.Builder fieldsOf(PropertyInfo property) {
        EmbeddedEntity.Builder fields = EmbeddedEntity.builder()
                .set("name", property.name())
                .set("index", property.indexId())
                .set("facts", property.facts())
                .set("types", property.types())
                .set("references", property.referencedKind())
                .set("default", property.defaultValue());
        if (property.keepsNull()) {
            fields.set("keepsNull", true);
        }
        if (property.numbers() != null) {
            fields.set("numbers", property.numbers().name());
        }
        return property.recount() == 0 ? fields : fields.set("recount", property.recount());
    }

    private static ByteWriter key(int type, String name) {
        return new ByteWriter().put(Layout.catalog()).put(type).terminated(name.getBytes(UTF_8));
    }

    private static void put(Batch batch, ByteWriter key, EmbeddedEntity.Builder fields) {
        batch.put(
                key.toArray(),
                ValueCodec.write(new ByteWriter(), fields.build()).toArray());
    }
}
