package dev.kindred.appengine;

import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.EntityTranslator;
import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.protobuf.UnknownFieldSet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Writes the files of an export as Google lays them out. Google's own client encodes the entities. */
public final class ExportWriter {
    static final int BLOCK = 32 << 10;
    private static final int HEADER = 7;

    private ExportWriter() {}

    /** Writes a managed export with one part, whose entities are dealt to two shards beside an empty one. Returns the part's directory. */
    public static Path managed(Path directory, List<Entity> entities) throws IOException {
        Path part = directory.resolve("all_namespaces/all_kinds");
        int half = entities.size() / 2;
        shard(part.resolve("output-0"), entities.subList(0, half));
        shard(part.resolve("output-1"), List.of());
        shard(part.resolve("output-2"), entities.subList(half, entities.size()));
        Files.write(part.resolve("all.export_metadata"), shardList("output-0", "output-1", "output-2"));
        overall(directory, "all_namespaces/all_kinds/all.export_metadata", entities.size());
        return part;
    }

    static void overall(Path directory, String partMetadata, long count) throws IOException {
        ByteString part = field(2, ByteString.copyFromUtf8(partMetadata))
                .concat(UnknownFieldSet.newBuilder()
                        .addField(
                                3,
                                UnknownFieldSet.Field.newBuilder()
                                        .addVarint(count)
                                        .build())
                        .build()
                        .toByteString());
        log(
                directory.resolve("e.overall_export_metadata"),
                List.of(new byte[] {'3'}, field(1, part).toByteArray()));
    }

    static byte[] shardList(String... names) {
        return field(
                        2,
                        Stream.of(names)
                                .map(name -> field(2, ByteString.copyFromUtf8(name)))
                                .reduce(ByteString.EMPTY, ByteString::concat))
                .toByteArray();
    }

    private static ByteString field(int number, ByteString value) {
        return UnknownFieldSet.newBuilder()
                .addField(
                        number,
                        UnknownFieldSet.Field.newBuilder()
                                .addLengthDelimited(value)
                                .build())
                .build()
                .toByteString();
    }

    static byte[] record(Entity entity) {
        return EntityTranslator.convertToPb(entity).toByteArray();
    }

    static void shard(Path file, List<Entity> entities) throws IOException {
        log(file, entities.stream().map(ExportWriter::record).toList());
    }

    /** Pads the last block with zeros. */
    static void log(Path file, List<byte[]> records) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (byte[] record : records) {
            for (int from = 0; from < record.length; ) {
                int room = BLOCK - out.size() % BLOCK - HEADER;
                if (room <= 0) {
                    out.write(new byte[room + HEADER]);
                    continue;
                }
                int length = Math.min(room, record.length - from);
                boolean ends = from + length == record.length;
                int type = from == 0 ? (ends ? 1 : 2) : (ends ? 4 : 3);
                CRC32C crc = new CRC32C();
                crc.update(type);
                crc.update(record, from, length);
                out.write(ByteBuffer.allocate(HEADER)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(Integer.rotateLeft((int) crc.getValue(), 17) + 0xA282EAD8)
                        .putShort((short) length)
                        .put((byte) type)
                        .array());
                out.write(record, from, length);
                from += length;
            }
        }
        out.write(new byte[Math.floorMod(-out.size(), BLOCK)]);
        Files.createDirectories(file.getParent());
        Files.write(file, out.toByteArray());
    }
}
