package dev.kindred.blog.web;

import dev.kindred.blog.domain.Upload;
import io.javalin.http.BadRequestResponse;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import net.coobird.thumbnailator.Thumbnails;

/** Checks uploaded files. Their bytes decide what they are, never the name or type that the browser gave. */
public final class Uploads {
    public static final int MOST_MEGABYTES = 10;
    static final long MOST_BYTES = (long) MOST_MEGABYTES << 20;
    static final String LIMIT = "A file may have up to " + MOST_MEGABYTES + " MB.";
    /** The field of a form that is sent again without the file that it had. */
    static final String LOST = "file_lost";

    private static final int MOST_MEGAPIXELS = 30;
    private static final int COVER_SIDE = 1_600;
    private static final Set<String> FORMATS = Set.of("jpeg", "png", "gif");

    private Uploads() {}

    private record Header(String format, int width, int height) {}

    static Optional<Submission.File> chosen(Visit visit, String field) {
        return visit.submission.file().filter(file -> file.field().equals(field));
    }

    /** Keeps the file as it is. */
    static Upload attachment(Submission.File file) {
        String type = header(file).map(header -> "image/" + header.format()).orElse("application/octet-stream");
        return new Upload(type, file.size(), file::content);
    }

    /** Draws the image anew: upright, scaled down, and without whatever else the file held, such as where it was taken. */
    static Upload cover(Submission.File file) {
        Header header = header(file).orElseThrow(() -> new BadRequestResponse("Choose a JPEG, PNG or GIF image."));
        if ((long) header.width() * header.height() > MOST_MEGAPIXELS * 1_000_000L) {
            throw new BadRequestResponse("Choose an image of at most " + MOST_MEGAPIXELS + " megapixels.");
        }
        String format = header.format().equals("jpeg") ? "jpeg" : "png";
        byte[] image = redraw(file, Math.min(COVER_SIDE, Math.max(header.width(), header.height())), format);
        return new Upload("image/" + format, image.length, () -> new ByteArrayInputStream(image));
    }

    /** One at a time, since a decoded image may take hundreds of megabytes. */
    private static synchronized byte[] redraw(Submission.File file, int side, String format) {
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        try (InputStream in = file.content()) {
            // Left to itself, the library draws a palette image in a default palette, without transparency.
            int type = format.equals("png") ? BufferedImage.TYPE_INT_ARGB : BufferedImage.TYPE_INT_RGB;
            Thumbnails.of(in)
                    .size(side, side)
                    .imageType(type)
                    .outputFormat(format)
                    .toOutputStream(image);
            return image.toByteArray();
        } catch (IOException | RuntimeException e) {
            throw new BadRequestResponse("This image cannot be read. Save it again as an RGB JPEG or a PNG.");
        }
    }

    private static Optional<Header> header(Submission.File file) {
        if (file.size() > MOST_BYTES) {
            throw new BadRequestResponse(LIMIT + " This one has " + Show.size(file.size()) + ".");
        }
        try (InputStream bytes = file.content();
                ImageInputStream in = new MemoryCacheImageInputStream(bytes)) {
            for (Iterator<ImageReader> readers = ImageIO.getImageReaders(in); readers.hasNext(); ) {
                ImageReader reader = readers.next();
                try {
                    String format = reader.getFormatName().toLowerCase(Locale.ROOT);
                    if (FORMATS.contains(format)) {
                        reader.setInput(in, true, true);
                        return Optional.of(new Header(format, reader.getWidth(0), reader.getHeight(0)));
                    }
                } finally {
                    reader.dispose();
                }
            }
            return Optional.empty();
        } catch (IOException | RuntimeException damaged) {
            return Optional.empty();
        }
    }
}
