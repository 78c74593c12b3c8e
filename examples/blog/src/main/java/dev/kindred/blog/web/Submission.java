package dev.kindred.blog.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a posted form, and its one file. The servlet API would refuse the whole form for a file that is too
 * large. Here such a file is measured and dropped, so that the form can come back with its text.
 */
final class Submission implements AutoCloseable {
    private static final int MOST_TEXT_BYTES = 1 << 20;
    private static final int MOST_HEADER_BYTES = 8 << 10;
    private static final int BUFFER_BYTES = 64 << 10;

    /** A browser shows no answer before it has sent all, so this much is read even of a file that is dropped. */
    private static final long MOST_BYTES_READ = 1L << 30;

    final Map<String, String> fields = new TreeMap<>();
    private @Nullable File file;
    private @Nullable Path kept;

    /** A chosen file. Its content is there only if its size is within the limit. */
    record File(
            String field, String name, long size, @Nullable Path path) {
        InputStream content() throws IOException {
            return path == null ? InputStream.nullInputStream() : Files.newInputStream(path);
        }
    }

    void read(Context request, boolean keepFile) throws IOException {
        if (!request.isMultipart()) {
            request.formParamMap().forEach((name, values) -> fields.put(name, values.get(0)));
            return;
        }
        Parts parts = new Parts(keepFile);
        MultiPart.Parser parser =
                new MultiPart.Parser(String.valueOf(MultiPart.extractBoundary(request.contentType())), parts);
        parser.setPartHeadersMaxLength(MOST_HEADER_BYTES);
        InputStream body = request.req().getInputStream();
        boolean last = false;
        for (long read = 0; !last && parts.refusal == null; read += BUFFER_BYTES) {
            if (read > MOST_BYTES_READ) {
                throw new ContentTooLargeResponse();
            }
            byte[] bytes = body.readNBytes(BUFFER_BYTES);
            last = bytes.length < BUFFER_BYTES;
            parser.parse(Content.Chunk.from(ByteBuffer.wrap(bytes), last));
        }
        if (parts.refusal != null) {
            throw parts.refusal;
        }
    }

    void dropFile() {
        if (file != null) {
            fields.put(Uploads.LOST, "true");
        }
        file = null;
    }

    Optional<File> file() {
        return Optional.ofNullable(file);
    }

    @Override
    public void close() throws IOException {
        if (kept != null) {
            Files.deleteIfExists(kept);
        }
    }

    /** The parser swallows what its listener throws, so a refusal is kept for later. */
    private final class Parts extends MultiPart.AbstractPartsListener {
        private final ByteArrayOutputStream text = new ByteArrayOutputStream();
        private final boolean keepFile;
        private long textBytes;
        private long fileBytes;
        private @Nullable RuntimeException refusal;

        Parts(boolean keepFile) {
            this.keepFile = keepFile;
        }

        @Override
        public void onPartContent(Content.Chunk chunk) {
            byte[] bytes = BufferUtil.toArray(chunk.getByteBuffer().slice());
            if (getFileName() == null) {
                text.writeBytes(bytes);
                textBytes += bytes.length;
                if (textBytes > MOST_TEXT_BYTES) {
                    refusal = new ContentTooLargeResponse();
                }
            } else if (file == null && !getFileName().isEmpty()) {
                fileBytes += bytes.length;
                if (keepFile && fileBytes <= Uploads.MOST_BYTES) {
                    keep(bytes);
                }
            }
        }

        private void keep(byte[] bytes) {
            try {
                if (kept == null) {
                    kept = Files.createTempFile("blog", ".upload");
                }
                Files.write(kept, bytes, StandardOpenOption.APPEND);
            } catch (IOException e) {
                refusal = new UncheckedIOException(e);
            }
        }

        /** A browser sends a file without a name for a field in which none was chosen. */
        @Override
        public void onPart(@Nullable String name, @Nullable String fileName, HttpFields headers) {
            if (fileName == null) {
                fields.putIfAbsent(String.valueOf(name), text.toString(UTF_8));
            } else if (file == null && !fileName.isEmpty()) {
                file = new File(String.valueOf(name), fileName, fileBytes, kept);
            }
            text.reset();
        }

        @Override
        public void onFailure(Throwable failure) {
            refusal = new BadRequestResponse("The form arrived damaged. Go back, and send it again.");
        }
    }
}
