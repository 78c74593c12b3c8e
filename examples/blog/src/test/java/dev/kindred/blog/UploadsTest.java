package dev.kindred.blog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.blog.Visitor.Answer;
import dev.kindred.blog.Visitor.File;
import dev.kindred.datastore.Query;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Covers and attachments. */
class UploadsTest {
    private static final String PAGE = "<svg onload='document.title=1'><script>document.title=1</script></svg>";

    @RegisterExtension
    final RunningBlog blog = new RunningBlog();

    private static File cover(byte[] bytes) {
        return new File("cover", "cover.png", bytes);
    }

    @Test
    void aCoverIsDrawnAnewUprightAndWithoutWhatElseItsFileHeld() throws IOException {
        byte[] jpeg = Pictures.hills(2_000, 500, 0, "jpeg");
        // Exif data that says the camera was on its side, as a phone writes it.
        byte[] exif =
                HexFormat.of().parseHex("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000");
        ByteArrayOutputStream photo = new ByteArrayOutputStream();
        photo.write(jpeg, 0, 2);
        photo.write(exif);
        photo.write(jpeg, 20, jpeg.length - 20);
        photo.write(PAGE.getBytes(UTF_8));

        Visitor ada = blog.user("ada");
        String link = ada.write("Entry", "Text", "", cover(photo.toByteArray())).attribute(".cover", "src");
        Answer served = ada.get(link);
        assertThat(served.header("Content-Type")).isEqualTo("image/jpeg");
        assertThat(served.text()).doesNotContain("script", "Exif");
        BufferedImage image = ImageIO.read(new ByteArrayInputStream(served.bytes()));
        assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(400, 1_600);

        Visitor returning = ada.with("If-None-Match", served.header("ETag"));
        ada.save(ada.get("/entries/1/edit"), Map.of("title", "Changed"), new File("cover", "", new byte[0]));
        assertThat(returning.get(link).status()).isEqualTo(304);
        ada.save(ada.get("/entries/1/edit"), Map.of(), cover(Pictures.hills(8, 8, 0, "gif")));
        assertThat(returning.get(link).header("Content-Type")).isEqualTo("image/png");
        assertThat(ada.save(ada.get("/entries/1/edit"), Map.of("remove_cover", "on"))
                        .html()
                        .select(".cover"))
                .isEmpty();
        assertThat(ada.get(link).status()).isEqualTo(404);
    }

    @Test
    void aPaletteImageKeepsItsColoursAndItsTransparency() throws IOException {
        Visitor ada = blog.user("ada");
        int orange = 0xffe07b1a;
        IndexColorModel palette = new IndexColorModel(8, 2, new int[] {0, orange}, 0, true, 0, DataBuffer.TYPE_BYTE);
        for (String format : List.of("png", "gif")) {
            for (int width : List.of(40, 3_400)) {
                BufferedImage image = new BufferedImage(width, 20, BufferedImage.TYPE_BYTE_INDEXED, palette);
                for (int i = 0; i < width * 10; i++) {
                    image.setRGB(i / 20, i % 20, orange);
                }
                String link = ada.write("Entry", "Text", "", cover(Pictures.encode(image, format)))
                        .attribute(".cover", "src");
                BufferedImage served =
                        ImageIO.read(new ByteArrayInputStream(ada.get(link).bytes()));
                assertThat(served.getRGB(5, 4)).isEqualTo(orange);
                assertThat(served.getRGB(served.getWidth() - 5, 4) >>> 24).isZero();
            }
        }
    }

    @Test
    void tooLargeAnAttachmentIsRefusedOnTheEntrysPage() {
        Visitor ada = blog.user("ada");
        ada.write("Entry", "");
        Answer answer = ada.upload("/entries/1/attachments", Map.of(), new File("file", "film", new byte[21 << 20]));
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.texts("h1, #attachments .problem"))
                .containsExactly("Entry", "A file may have up to 10 MB. This one has 21.0 MB.");
    }

    @Test
    void aRefusedCoverComesBackWithTheReasonAndTheText() {
        Visitor ada = blog.user("ada");
        byte[] png = Pictures.hills(300, 200, 0, "png");
        Map<String, byte[]> refusals = Map.of(
                "JPEG, PNG or GIF",
                PAGE.getBytes(UTF_8),
                "Choose a JPEG",
                new byte[0],
                "cannot be read",
                Arrays.copyOf(png, png.length / 2),
                "30 megapixels",
                Pictures.encode(new BufferedImage(6_000, 5_001, BufferedImage.TYPE_BYTE_BINARY), "png"),
                "10 MB",
                Arrays.copyOf(png, (10 << 20) + 1),
                "25.0 MB",
                Arrays.copyOf(png, 25 << 20));
        refusals.forEach((reason, bytes) -> {
            Answer answer = ada.write("Entry", "Kept", "", cover(bytes));
            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.texts(".problem")).singleElement().asString().contains(reason);
            assertThat(answer.value("body").strip()).isEqualTo("Kept");
        });
        assertThat(ada.post("/entries", "multipart/form-data; boundary=x", BodyPublishers.ofString("--x\r\nbroken"))
                        .status())
                .isEqualTo(400);
        assertThat(ada.upload("/sign-in", Map.of()).status()).isEqualTo(415);
        assertThat(blog.datastore.count(Query.kind("Entry"))).isZero();
    }

    @Test
    void anAttachmentComesBackAsItWasAndNeverAsAPage() {
        Visitor ada = blog.user("ada");
        ada.write("Entry", "");
        ada.write("Other", "");
        byte[] large = Arrays.copyOf(PAGE.getBytes(UTF_8), 3 << 20);
        ada.upload("/entries/1/attachments", Map.of(), new File("file", "../my <b>pagé.html", large));
        Answer entry = ada.upload(
                "/entries/1/attachments", Map.of(), new File("file", "photo", Pictures.hills(8, 8, 0, "jpeg")));
        assertThat(entry.texts(".rows a")).containsExactly("my <b>pagé.html", "photo");
        List<String> links = entry.html().select(".rows a").eachAttr("href");

        Answer page = blog.stranger().get(links.get(0));
        assertThat(Arrays.equals(page.bytes(), large)).isTrue();
        assertThat(Stream.of("Content-Type", "Content-Disposition", "X-Content-Type-Options", "Content-Security-Policy")
                        .map(page::header))
                .containsExactly(
                        "application/octet-stream",
                        "attachment; filename*=UTF-8''my%20%3Cb%3Epag%C3%A9.html",
                        "nosniff",
                        "sandbox; default-src 'none'");
        assertThat(ada.get(links.get(1)).header("Content-Type")).isEqualTo("image/jpeg");
        assertThat(ada.get(links.get(1).replace("entries/1", "entries/2")).status())
                .isEqualTo(404);

        assertThat(ada.post(links.get(0) + "/delete").texts(".rows a")).containsExactly("photo");
        assertThat(blog.datastore.count(Query.kind("_BlobPart"))).isOne();
        for (int count = 2; count <= 21; count++) {
            assertThat(ada.upload("/entries/1/attachments", Map.of(), new File("file", "empty", new byte[0]))
                            .status())
                    .isEqualTo(count <= 20 ? 200 : 403);
        }
    }
}
