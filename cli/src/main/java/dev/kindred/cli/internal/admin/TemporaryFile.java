package dev.kindred.cli.internal.admin;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that only this user can read, and that is deleted when it is closed. */
public record TemporaryFile(Path path) implements AutoCloseable {
    /** Holds all of a stream, for work that must read it more than once. */
    public static TemporaryFile of(InputStream content) throws IOException {
        TemporaryFile file = new TemporaryFile(Files.createTempFile("kindred", ".tmp"));
        try (OutputStream out = Files.newOutputStream(file.path)) {
            content.transferTo(out);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
        return file;
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }
}
