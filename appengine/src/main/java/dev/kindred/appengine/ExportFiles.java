package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.protobuf.UnknownFieldSet;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.EntityProto;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the shards of an export, which are its files of entities.
 *
 * <p>A managed export has one {@code .overall_export_metadata}, which counts the entities of each part and names the part's
 * {@code .export_metadata}, which names the shards. A Datastore Admin backup has one {@code ID.backup_info} that names all
 * shards, and an {@code ID.KIND.backup_info} for each kind. Whatever metadata is there must be true; without any, the
 * shards are known by their names.
 */
final class ExportFiles {
    private static final Pattern SHARD = Pattern.compile("([^.].*-)?output-\\d+(-(attempt|retry)-\\d+)?");
    private static final Pattern OVERALL = Pattern.compile("[^.].*\\.overall_export_metadata|[^.]+\\.backup_info");
    private static final Pattern OF_PART = Pattern.compile("[^.].*\\.export_metadata|[^.]+\\..+\\.backup_info");

    // Google publishes no classes for the metadata, so its fields are read by number.
    private static final int OVERALL_PARTS = 1;
    private static final int PART_METADATA = 2;
    private static final int PART_COUNT = 3;
    private static final int METADATA_KINDS = 2;
    private static final int KIND_SHARDS = 2;

    private static final int NAMED_IN_MESSAGE = 5;

    /** Shards, with the number of their entities if the metadata has it. */
    record Part(Path name, List<Path> shards, OptionalLong count) {}

    private ExportFiles() {}

    static boolean isExportFile(Path file) {
        return Stream.of(SHARD, OVERALL, OF_PART).anyMatch(name -> isNamed(file, name));
    }

    /** The parts of the export that a directory holds or a file describes. Adds to the notes what is left unchecked or out. */
    static List<Part> find(Path path, List<String> notes) throws IOException {
        List<Path> files = filesIn(path);
        List<Path> overall = named(files, OVERALL);
        List<Path> shards = named(files, SHARD);
        if (overall.size() > 1) {
            throw new IllegalArgumentException("%s holds %d exports. Name the metadata file of one, such as %s."
                    .formatted(
                            path,
                            overall.size(),
                            overall.stream()
                                    .limit(NAMED_IN_MESSAGE)
                                    .map(Path::toString)
                                    .collect(Collectors.joining(" or "))));
        }
        if (overall.size() == 1) {
            Path metadata = overall.get(0);
            List<Part> parts =
                    metadata.toString().endsWith(".backup_info") ? ofBackup(metadata) : ofManagedExport(metadata);
            Set<Path> unlisted = new TreeSet<>(shards);
            parts.forEach(part -> part.shards().forEach(unlisted::remove));
            if (!unlisted.isEmpty()) {
                notes.add("Left out %d files that %s does not list, such as %s."
                        .formatted(
                                unlisted.size(),
                                metadata.getFileName(),
                                unlisted.iterator().next()));
            }
            return parts;
        }
        Set<Path> all = new TreeSet<>(shards);
        for (Path metadata : named(files, OF_PART)) {
            all.addAll(listedIn(metadata));
        }
        if (all.isEmpty()) {
            throw new IllegalArgumentException(
                    path + " holds no export from Google: it has no metadata and no file like output-0."
                            + " Name the export's directory, or a file to import; --url names the store.");
        }
        notes.add("There is no overall metadata, so a missing file may go unnoticed.");
        return List.of(new Part(path, List.copyOf(all), OptionalLong.empty()));
    }

    private static List<Path> filesIn(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(Files::isRegularFile)
                    .map(Path::normalize)
                    .sorted()
                    .toList();
        }
    }

    private static List<Path> named(List<Path> files, Pattern name) {
        return files.stream().filter(file -> isNamed(file, name)).toList();
    }

    private static boolean isNamed(Path file, Pattern name) {
        return name.matcher(String.valueOf(file.getFileName())).matches();
    }

    private static List<Part> ofManagedExport(Path overall) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (ByteString record : recordsAfterVersion(overall)) {
            for (ByteString part : fields(overall, record, OVERALL_PARTS)) {
                List<Long> count = parse(overall, part).getField(PART_COUNT).getVarintList();
                for (ByteString name : fields(overall, part, PART_METADATA)) {
                    Path metadata = locate(overall, name.toStringUtf8());
                    parts.add(new Part(
                            directoryOf(metadata),
                            listedIn(metadata),
                            count.stream().mapToLong(Long::longValue).findFirst()));
                }
            }
        }
        return parts;
    }

    private static List<Part> ofBackup(Path overall) throws IOException {
        List<Path> shards = new ArrayList<>();
        for (ByteString record : recordsAfterVersion(overall)) {
            for (String name : ProtoEntities.read(EntityProto.parser().parsePartialFrom(record))
                    .getList("files", String.class)) {
                shards.add(locate(overall, name));
            }
        }
        return List.of(new Part(overall, shards, OptionalLong.empty()));
    }

    private static List<ByteString> recordsAfterVersion(Path file) throws IOException {
        List<ByteString> records = new ArrayList<>();
        try (RecordLog log = new RecordLog(file)) {
            for (ByteString record = log.next(); record != null; record = log.next()) {
                records.add(record);
            }
            if (records.size() < 2) {
                throw log.damage(Files.size(file), "the file ends before its list of files");
            }
        }
        return records.subList(1, records.size());
    }

    private static List<Path> listedIn(Path metadata) throws IOException {
        List<Path> shards = new ArrayList<>();
        for (ByteString kind : fields(metadata, ByteString.copyFrom(Files.readAllBytes(metadata)), METADATA_KINDS)) {
            for (ByteString name : fields(metadata, kind, KIND_SHARDS)) {
                shards.add(locate(metadata, name.toStringUtf8()));
            }
        }
        return shards;
    }

    /** A backup names a file with its bucket and folders, of which the download may have kept only the last. */
    private static Path locate(Path metadata, String name) {
        List<String> steps = List.of(name.split("[/\\\\]+", -1));
        for (int first = 0; first < (name.startsWith("/") ? steps.size() : 1); first++) {
            List<String> tail = steps.subList(first, steps.size());
            Path file = directoryOf(metadata).resolve(String.join("/", tail)).normalize();
            if (!tail.contains("") && !tail.contains("..") && Files.isRegularFile(file)) {
                return file;
            }
        }
        throw new IllegalArgumentException(
                metadata + " lists " + name + ", which is missing. Download the whole export again.");
    }

    private static Path directoryOf(Path file) {
        return Objects.requireNonNullElse(file.getParent(), Path.of("."));
    }

    private static List<ByteString> fields(Path file, ByteString message, int number) {
        return parse(file, message).getField(number).getLengthDelimitedList();
    }

    private static UnknownFieldSet parse(Path file, ByteString message) {
        try {
            return UnknownFieldSet.parseFrom(message);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException(
                    file + " is damaged: it is not an export's metadata. Download it again.", e);
        }
    }
}
