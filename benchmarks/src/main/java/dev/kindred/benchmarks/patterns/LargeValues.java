package dev.kindred.benchmarks.patterns;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.patterns.Blob;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;

/** Bytes that do not compress, as an entity's property and as a blob. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class LargeValues extends OnStore {
    private static final Blob BLOB = Blob.of(OWNER, "video");

    @Param({"1", "60"})
    public int megabytes;

    private byte[] bytes = {};
    private long puts;
    private long blobWrites;

    @Override
    void fill() {
        bytes = new byte[megabytes << 20];
        new Random(1).nextBytes(bytes);
        putEntity();
        writeBlob();
    }

    @Benchmark
    public void putEntity() {
        datastore.put(Entity.builder(OWNER)
                .setUnindexed("body", bytes)
                .setUnindexed("put", ++puts)
                .build());
    }

    @Benchmark
    public void getEntity() {
        expect(
                bytes.length,
                datastore.get(OWNER).orElseThrow().require("body", Bytes.class).length());
    }

    @Benchmark
    public void writeBlob() {
        ByteBuffer.wrap(bytes).putLong(++blobWrites);
        BLOB.write(datastore, "video/mp4", () -> new ByteArrayInputStream(bytes));
    }

    @Benchmark
    public void readBlob() throws IOException {
        try (InputStream in = BLOB.find(datastore).orElseThrow().open(datastore)) {
            expect(bytes.length, in.transferTo(OutputStream.nullOutputStream()));
        }
    }

    @Override
    void verify() throws IOException {
        expect(puts, datastore.get(OWNER).orElseThrow().require("put", Long.class));
        try (DataInputStream in =
                new DataInputStream(BLOB.find(datastore).orElseThrow().open(datastore))) {
            expect(blobWrites, in.readLong());
        }
    }
}
