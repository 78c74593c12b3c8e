package dev.kindred.appengine.services.internal.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.apache.commons.net.smtp.AuthenticatingSMTPClient;
import org.apache.commons.net.smtp.AuthenticatingSMTPClient.AUTH_METHOD;
import org.apache.commons.net.smtp.SMTPReply;
import org.jspecify.annotations.Nullable;

/** The server that {@code kindred.smtp} names. Nothing goes to another machine without TLS, unless the URL says so. */
final class SmtpServer {
    static final String SETTING = "kindred.smtp";

    private static final System.Logger LOG = System.getLogger(SmtpServer.class.getName());
    private static final Map<String, Integer> PORTS = Map.of("smtp", 587, "smtps", 465, "smtp+plain", 25);
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.[0-9]+){3}|\\[::1]");
    private static final int TIMEOUT_MILLIS = 30_000;

    private final String scheme;
    private final String host;
    private final int port;
    private final @Nullable String login;

    SmtpServer(String url) {
        URI uri = parse(url);
        this.scheme = uri.getScheme();
        this.host = uri.getHost();
        this.port = uri.getPort() < 0 ? requireNonNull(PORTS.get(scheme)) : uri.getPort();
        this.login = uri.getUserInfo();
    }

    /** The message leaves the URL out, since it holds a password. */
    private static URI parse(String url) {
        IllegalArgumentException refusal =
                new IllegalArgumentException(SETTING + " must be smtp://, smtps:// or smtp+plain://, "
                        + "and then HOST:PORT or USER:PASSWORD@HOST:PORT. Write an @ in the user or password as %40.");
        try {
            URI uri = new URI(url);
            if (uri.getHost() != null
                    && uri.getScheme() != null
                    && PORTS.containsKey(uri.getScheme())
                    && (uri.getUserInfo() == null || uri.getUserInfo().contains(":"))) {
                return uri;
            }
            throw refusal;
        } catch (URISyntaxException e) {
            throw refusal;
        }
    }

    void send(Letter letter) throws IOException {
        try {
            AuthenticatingSMTPClient client =
                    new AuthenticatingSMTPClient(scheme.equals("smtps"), SSLContext.getDefault());
            try {
                open(client);
                deliver(client, letter);
            } finally {
                client.disconnect();
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new IOException(
                    "The SMTP server " + host + ":" + port + " did not take the message: " + e.getMessage(), e);
        }
    }

    private void open(AuthenticatingSMTPClient client) throws IOException, GeneralSecurityException {
        client.setEndpointCheckingEnabled(true);
        client.setCharset(UTF_8);
        client.setConnectTimeout(TIMEOUT_MILLIS);
        client.setDefaultTimeout(TIMEOUT_MILLIS);
        client.connect(host, port);
        require(SMTPReply.isPositiveCompletion(client.getReplyCode()) && greet(client), client);
        if (scheme.equals("smtp") && !LOOPBACK.matcher(host).matches()) {
            if (!client.execTLS()) {
                throw new IOException(
                        "it refuses STARTTLS. Use smtps://, or smtp+plain:// on a network that you trust.");
            }
            require(greet(client), client);
        }
        if (login != null) {
            AUTH_METHOD method = client.getReplyString().contains("PLAIN") ? AUTH_METHOD.PLAIN : AUTH_METHOD.LOGIN;
            int colon = login.indexOf(':');
            require(client.auth(method, login.substring(0, colon), login.substring(colon + 1)), client);
        }
    }

    private static boolean greet(AuthenticatingSMTPClient client) throws IOException {
        InetAddress own = client.getLocalAddress();
        return client.elogin("[" + (own instanceof Inet6Address ? "IPv6:" : "") + own.getHostAddress() + "]");
    }

    /** As on App Engine, one unknown recipient does not keep the message from the others. */
    private static void deliver(AuthenticatingSMTPClient client, Letter letter) throws IOException {
        require(client.setSender(letter.sender()), client);
        int taken = 0;
        for (String recipient : letter.recipients()) {
            if (client.addRecipient(recipient)) {
                taken++;
            } else {
                require(SMTPReply.isNegativePermanent(client.getReplyCode()), client);
                LOG.log(
                        System.Logger.Level.WARNING,
                        "The SMTP server refuses " + recipient + ": "
                                + client.getReplyString().strip());
            }
        }
        require(taken > 0 && client.sendShortMessageData(new String(letter.content(), UTF_8)), client);
        try {
            client.logout();
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "The SMTP server hung up after it took a message", e);
        }
    }

    private static void require(boolean done, AuthenticatingSMTPClient client) throws IOException {
        if (!done) {
            throw new IOException(client.getReplyString().strip());
        }
    }
}
