package dev.kindred.cli.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** A file as text, and how far the latest reading has come. */
final class TextFile {
    /** Stands for bytes that are not text, so that the row they are in can be named. Unicode keeps it for such uses. */
    private static final char UNDECODABLE = '\uFFFF';

    private static final int ROW_CHARACTERS = 16 << 20;

    private final Path path;
    private final Charset encoding;
    private final long size;
    private long read;
    private long readBeforeRow;
    private long line;

    TextFile(Path path, @Nullable String encoding) throws IOException {
        this.path = path;
        this.size = Files.size(path);
        try {
            this.encoding = encoding == null ? UTF_8 : Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "There is no encoding '" + encoding + "'. Name one such as windows-1252.", e);
        }
    }

    Reader open() throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setPath(path)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
        read = 0;
        startRow(1);
        return new ProxyReader(new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODABLE)))) {
            @Override
            protected void afterRead(int count) {
                read += Math.max(0, count);
                if (read - readBeforeRow > ROW_CHARACTERS) {
                    throw RowSource.error(
                            line,
                            "The row has more than 16 million characters. Look for a quote that is never closed.");
                }
            }
        };
    }

    /** The first characters. */
    String start() throws IOException {
        char[] start = new char[256];
        try (Reader in = open()) {
            return new String(start, 0, Math.max(0, in.read(start)));
        }
    }

    void startRow(long number) {
        line = number;
        readBeforeRow = read;
    }

    /** Takes a character for a byte, which is close enough for a progress bar. */
    double fractionRead() {
        return Math.min(1, read / (double) size);
    }

    String checked(String text, long number) {
        if (text.indexOf(UNDECODABLE) >= 0) {
            throw RowSource.error(
                    number,
                    "This is not " + encoding
                            + " text. Save the file as UTF-8, or name its encoding, as in --encoding windows-1252.");
        }
        return text;
    }
}
