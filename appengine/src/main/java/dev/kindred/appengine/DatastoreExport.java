package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.EntityProto;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Property;
import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.backup.ForeignLoad;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Loads a managed Datastore export, or a Datastore Admin backup, from the files that Google wrote.
 *
 * <p>All files are checked before anything is stored. Entities that the store holds already are passed over, so a load that
 * was interrupted is finished by running it again.
 */
public final class DatastoreExport {
    private static final ByteString SCATTER = ByteString.copyFromUtf8("__scatter__");
    private static final int RECORDS_PER_REPORT = 1_024;

    /** The part of the work that the first reading is, which only checks. */
    private static final double CHECKING = 0.2;

    /**
     * What a load did, or in a dry run would do.
     *
     * @param unchanged the entities that the store held already
     * @param notes what was left out, and the application that the entities came from
     */
    public record Report(long stored, long unchanged, List<String> notes) {}

    private final List<String> notes = new ArrayList<>();
    private final List<ExportFiles.Part> parts;

    /** A record's position is its offset in all shards together, counted from 1. This has each shard by its first. */
    private final NavigableMap<Long, Path> shards = new TreeMap<>();

    private final long bytes;
    private final Set<String> applications = new TreeSet<>();
    private final Map<String, Long> leftOut = new TreeMap<>();

    private DatastoreExport(Path path) throws IOException {
        this.parts = ExportFiles.find(path, notes);
        long size = 0;
        for (ExportFiles.Part part : parts) {
            for (Path shard : part.shards()) {
                shards.put(size + 1, shard);
                size += Files.size(shard);
            }
        }
        this.bytes = size;
    }

    /** Whether a file has a name that Google gives to an export's metadata or entities. */
    public static boolean isExportFile(Path file) {
        return ExportFiles.isExportFile(file);
    }

    /** Loads the export in a directory, or the one that a metadata file describes. */
    public static Report load(Datastore datastore, Path path) {
        return load(datastore, path, BulkLoad.Options.DEFAULTS, done -> {});
    }

    /**
     * Like {@link #load(Datastore, Path)}, with options.
     *
     * @param progress hears what part of the work is done, from 0 to 1
     * @throws IllegalArgumentException if a file is missing or damaged; nothing is stored then
     * @throws DatastoreException if the store refuses an entity
     */
    public static Report load(Datastore datastore, Path path, BulkLoad.Options options, DoubleConsumer progress) {
        try {
            return new DatastoreExport(path).loadInto(datastore, options, progress);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Report loadInto(Datastore datastore, BulkLoad.Options options, DoubleConsumer progress) throws IOException {
        ForeignLoad load = new ForeignLoad(datastore, options, this::place);
        read(load::check, done -> progress.accept(CHECKING * done));
        leftOut.forEach(
                (kind, count) -> notes.add("Left out " + count + " entities of Google's own kind " + kind + "."));
        if (!applications.isEmpty()) {
            notes.add("The keys come from the application " + String.join(" and ", applications)
                    + ". To keep their web-safe strings, set " + AppEngineBridge.APPLICATION_ID + " to that.");
        }
        BulkLoad.Report report = load.finishChecking();
        if (!options.dryRun()) {
            read(load::store, done -> progress.accept(CHECKING + (1 - CHECKING) * done));
            report = load.finishStoring();
        }
        return new Report(report.stored(), report.unchanged(), List.copyOf(notes));
    }

    private String place(long position) {
        Map.Entry<Long, Path> shard = Objects.requireNonNull(shards.floorEntry(position));
        return shard.getValue() + ", offset " + (position - shard.getKey());
    }

    private void read(ObjLongConsumer<Entity> action, DoubleConsumer progress) throws IOException {
        long start = 1;
        for (ExportFiles.Part part : parts) {
            long count = 0;
            for (Path shard : part.shards()) {
                try (RecordLog log = new RecordLog(shard)) {
                    for (ByteString record = log.next(); record != null; record = log.next()) {
                        long position = start + log.offset();
                        Entity entity = entity(record, position);
                        if (entity != null) {
                            action.accept(entity, position);
                        }
                        if (count++ % RECORDS_PER_REPORT == 0) {
                            progress.accept((double) position / bytes);
                        }
                    }
                    if (part.count().isEmpty()) {
                        log.refuseGap();
                    }
                }
                start += Files.size(shard);
            }
            if (count != part.count().orElse(count)) {
                throw new IllegalArgumentException(
                        "The files in %s hold %d entities, and the export's metadata says %d. Download them again."
                                .formatted(part.name(), count, part.count().getAsLong()));
            }
        }
    }

    /** Null for statistics, the Blobstore's records and the like, whose kinds are reserved here too. */
    private @Nullable Entity entity(ByteString record, long position) {
        try {
            EntityProto proto = EntityProto.parser().parsePartialFrom(record);
            Entity entity = ProtoEntities.read(asPut(proto));
            String kind = entity.key().kind();
            if (!entity.key().isComplete()) {
                throw new IllegalArgumentException("The key has no id.");
            }
            if (kind.startsWith("__") && kind.endsWith("__")) {
                leftOut.merge(kind, 1L, Long::sum);
                return null;
            }
            applications.add(proto.getKey().getApp());
            return entity;
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    place(position) + ": the record cannot be read as an entity. " + e.getMessage(), e);
        }
    }

    /**
     * Undoes what the datastore does for its indexes. It adds {@code __scatter__}, and it stashes an indexed embedded entity
     * among the unindexed properties, leaving computed ones in its place.
     */
    private static EntityProto asPut(EntityProto stored) {
        if (isAsPut(stored.getPropertyList()) && isAsPut(stored.getRawPropertyList())) {
            return stored;
        }
        List<Property> indexed = new ArrayList<>(stored.getPropertyList());
        indexed.removeIf(DatastoreExport::isAdded);
        EntityProto.Builder put = stored.toBuilder().clearProperty().clearRawProperty();
        for (Property raw : stored.getRawPropertyList()) {
            if (raw.getStashed() >= 0) {
                indexed.add(Math.min(raw.getStashed(), indexed.size()), raw);
            } else if (!isAdded(raw)) {
                put.addRawProperty(raw);
            }
        }
        return put.addAllProperty(indexed).buildPartial();
    }

    private static boolean isAsPut(List<Property> properties) {
        for (Property property : properties) {
            if (isAdded(property) || property.hasStashed()) {
                return false;
            }
        }
        return true;
    }

    private static boolean isAdded(Property property) {
        return property.getComputed() || property.getNameBytes().equals(SCATTER);
    }
}
