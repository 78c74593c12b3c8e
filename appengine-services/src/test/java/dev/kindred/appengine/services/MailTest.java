package dev.kindred.appengine.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.appengine.api.mail.MailService;
import com.google.appengine.api.mail.MailService.Attachment;
import com.google.appengine.api.mail.MailService.Message;
import com.google.appengine.api.mail.MailServiceFactory;
import com.google.appengine.tools.development.testing.LocalMailServiceTestConfig;
import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.mail.Multipart;
import javax.mail.Session;
import javax.mail.Transport;
import javax.mail.internet.InternetAddress;
import javax.mail.internet.MimeMessage;
import javax.mail.internet.MimeUtility;
import javax.net.ServerSocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MailTest {
    private final MailService mail = MailServiceFactory.getMailService();
    private final List<String> commands = Collections.synchronizedList(new ArrayList<>());
    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    private ServerSocket server;

    @BeforeEach
    void listen() throws IOException {
        listen(ServerSocketFactory.getDefault());
    }

    private void listen(ServerSocketFactory sockets) throws IOException {
        ServerSocket listening = sockets.createServerSocket(0, 5, InetAddress.getLoopbackAddress());
        server = listening;
        new Thread(() -> {
                    while (!listening.isClosed()) {
                        try (Socket socket = listening.accept()) {
                            converse(
                                    new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)),
                                    new PrintStream(socket.getOutputStream(), true, UTF_8));
                        } catch (IOException e) {
                            commands.add(e.toString());
                        }
                    }
                })
                .start();
    }

    private void converse(BufferedReader in, PrintStream out) throws IOException {
        out.print("220 ready\r\n");
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            commands.add(line);
            if (line.equals("DATA")) {
                out.print("354 go on\r\n");
                messages.add(in.lines()
                        .takeWhile(each -> !each.equals("."))
                        .map(each -> each.replaceFirst("^\\.", ""))
                        .collect(Collectors.joining("\r\n")));
            }
            out.print(
                    line.startsWith("EHLO")
                            ? "250 AUTH PLAIN\r\n"
                            : line.startsWith("AUTH")
                                    ? "334 \r\n"
                                    : line.contains("nobody") ? "550 No such user\r\n" : "250 OK\r\n");
        }
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    private AppEngineBridge install() {
        return install("smtp", "127.0.0.1");
    }

    private AppEngineBridge install(String scheme, String host) {
        return AppEngineBridge.install(
                Backend.MEMORY.create().url(),
                Map.of(
                        "kindred.smtp",
                        scheme + "://me%40example.com:p:w@" + host + ":" + server.getLocalPort(),
                        "kindred.admins",
                        "root@example.com"));
    }

    private MimeMessage received() throws Exception {
        assertThat(messages.element()).matches("\\p{ASCII}*");
        return new MimeMessage(
                Session.getInstance(new Properties()),
                new ByteArrayInputStream(messages.remove().getBytes(UTF_8)));
    }

    @Test
    void aMessageArrivesWholeAndItsTextStaysText() throws Exception {
        try (AppEngineBridge unused = install()) {
            Message message = new Message(
                    "Zoë <zoe@example.com>", "a@example.com", "Grüße\r\nBcc: eve@example.com", "Grüße\r\n.\r\nQUIT");
            message.setBcc("hidden@example.com", "nobody@example.com");
            message.setHtmlBody("<b>€</b>");
            message.setHeaders(new MailService.Header("List-Id", "list\r\nX-Evil: 1"));
            message.setAttachments(new Attachment("Übersicht.pdf", new byte[] {0, -1, 10}));
            mail.send(message);
        }
        assertThat(commands)
                .containsSubsequence(
                        Base64.getEncoder().encodeToString("\0me@example.com\0p:w".getBytes(UTF_8)),
                        "MAIL FROM:<zoe@example.com>",
                        "RCPT TO:<a@example.com>",
                        "RCPT TO:<hidden@example.com>",
                        "DATA");
        MimeMessage got = received();
        assertThat(got.getSubject()).isEqualTo("Grüße Bcc: eve@example.com");
        assertThat(got.getHeader("X-Evil")).isNull();
        assertThat(got.getHeader("Bcc")).isNull();
        assertThat(MimeUtility.decodeText(got.getHeader("From")[0])).isEqualTo("Zoë <zoe@example.com>");
        Multipart parts = (Multipart) got.getContent();
        Multipart texts = (Multipart) parts.getBodyPart(0).getContent();
        assertThat(List.of(
                        texts.getBodyPart(0).getContent(), texts.getBodyPart(1).getContent()))
                .containsExactly("Grüße\r\n.\r\nQUIT", "<b>€</b>");
        assertThat(MimeUtility.decodeText(parts.getBodyPart(1).getFileName())).isEqualTo("Übersicht.pdf");
        assertThat(parts.getBodyPart(1).getInputStream()).hasBinaryContent(new byte[] {0, -1, 10});
    }

    /** Has a certificate for 127.0.0.1 alone, and trusts no other. */
    private static SSLContext selfSigned(Path file) throws Exception {
        Jvm.run(Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-keystore",
                                file.toString()),
                        Stream.of("-genkeypair -keyalg EC -storepass secret -dname CN=mail -ext san=ip:127.0.0.1"
                                .split(" ", -1)))
                .toList());
        KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, "secret".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    @Test
    void smtpsSendsOnlyToAServerWhoseCertificateIsTrustedAndNamesIt(@TempDir Path directory) throws Exception {
        SSLContext own = selfSigned(directory.resolve("keys.p12"));
        server.close();
        listen(own.getServerSocketFactory());
        assertNotSentTo("127.0.0.1", "certification path");

        SSLContext usual = SSLContext.getDefault();
        SSLContext.setDefault(own);
        try {
            assertNotSentTo("localhost", "matching localhost");
            try (AppEngineBridge unused = install("smtps", "127.0.0.1")) {
                mail.send(new Message("a@example.com", "b@example.com", "Grüße", "t"));
            }
        } finally {
            SSLContext.setDefault(usual);
        }
        assertThat(commands).containsOnlyOnce("AUTH PLAIN");
        assertThat(received().getSubject()).isEqualTo("Grüße");
    }

    private void assertNotSentTo(String host, String reason) {
        try (AppEngineBridge unused = install("smtps", host)) {
            assertThatThrownBy(() -> mail.send(new Message("a@example.com", "b@example.com", "s", "t")))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(reason);
        }
    }

    @Test
    void javaMailReachesTheAdmins() throws Exception {
        try (AppEngineBridge unused = install()) {
            MimeMessage message = new MimeMessage(Session.getInstance(new Properties()));
            message.setFrom(new InternetAddress("app@example.com", "Äpp, Inc.", "UTF-8"));
            message.addRecipient(MimeMessage.RecipientType.TO, new InternetAddress("admins"));
            message.setText("Hello");
            Transport.send(message);
        }
        assertThat(commands).contains("RCPT TO:<root@example.com>");
        MimeMessage got = received();
        assertThat(got.getContent().toString().strip()).isEqualTo("Hello");
        assertThat(MimeUtility.decodeText(got.getHeader("From")[0])).isEqualTo("Äpp, Inc. <app@example.com>");
    }

    @Test
    void attachmentsAreRefusedAsByGooglesLocalService() throws Exception {
        try (Sides sides = new Sides(this::install, new LocalMailServiceTestConfig())) {
            assertThat(Stream.of(
                                    "a.txt",
                                    "a.EXE ",
                                    ".a.txt",
                                    "a",
                                    "a.vbs",
                                    "a.exe.png",
                                    "a.msp",
                                    "a.wsh",
                                    "a.sct",
                                    "a.")
                            .map(name -> sides.agree(name, side -> {
                                Message message = new Message("a@example.com", "b@example.com", "s", "t");
                                message.setAttachments(new Attachment(name, new byte[1]));
                                mail.send(message);
                                return "sent";
                            })))
                    .contains("sent", "IllegalArgumentException");
        }
    }

    @Test
    void whatIsNotSentFailsWithItsCause() {
        try (AppEngineBridge unused = install()) {
            assertThatThrownBy(() -> mail.send(new Message("a@example.com", "nobody@example.com", "s", "t")))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("550 No such user");
            for (String to : List.of("b", "b@example.com>\r\nRCPT TO:<eve@example.com", "")) {
                assertThatThrownBy(() -> mail.send(new Message("a@example.com", to, "s", "t")))
                        .as(to)
                        .isInstanceOf(IllegalArgumentException.class);
            }
        }
        try (AppEngineBridge unused =
                AppEngineBridge.install(Backend.MEMORY.create().url(), Map.of())) {
            assertThatThrownBy(() -> mail.send(new Message("a@example.com", "b@example.com", "s", "t")))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("kindred.smtp");
        }
        assertThat(messages).isEmpty();
    }
}
