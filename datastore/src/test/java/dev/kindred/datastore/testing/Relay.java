package dev.kindred.datastore.testing;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stands between a driver and a test's own server, to count round trips, and to cut or freeze connections. */
public final class Relay implements Closeable {
    public enum Cut {
        REQUEST,
        REPLY
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final String serverUrl;
    private final int serverPort;
    private final AtomicInteger trips = new AtomicInteger();
    private final AtomicReference<Cut> cut = new AtomicReference<>();
    private volatile String marker = "";
    private volatile boolean frozen;
    private volatile boolean withholding;
    private final AtomicInteger withheld = new AtomicInteger();
    private final AtomicReference<String> lastBeforeFreezing = new AtomicReference<>();

    public Relay(String serverUrl) throws IOException {
        this.serverUrl = serverUrl;
        this.serverPort = URI.create(serverUrl.substring("jdbc:".length())).getPort();
        inBackground(() -> {
            while (!listener.isClosed()) {
                join(listener.accept(), new Socket(listener.getInetAddress(), serverPort));
            }
            return null;
        });
    }

    public String url() {
        return serverUrl.replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/") + "&sslMode=DISABLED";
    }

    public int trips() {
        return trips.get();
    }

    /** Drops the connection at the next request that holds this text, or at its reply. */
    public void cutAt(String text, Cut what) {
        marker = text;
        cut.set(what);
    }

    public boolean hasCut() {
        return cut.get() == null;
    }

    /** Passes nothing on while it is frozen, and so looks like a server that has stopped. */
    public void freeze(boolean value) {
        frozen = value;
    }

    /** Passes on the next request that holds this text, and then freezes. */
    public void freezeAfter(String text) {
        lastBeforeFreezing.set(text);
    }

    /** Keeps every session in auto-commit mode whatever its driver asks, as ProxySQL may. */
    public void withholdAutoCommitOff() {
        withholding = true;
    }

    /** How often it has done so. */
    public int withheld() {
        return withheld.get();
    }

    /** The text keeps its length, and so the packet stays whole. */
    private String rewritten(String request) {
        String passed = withholding ? request.replace("autocommit=0", "autocommit=1") : request;
        withheld.addAndGet(passed.equals(request) ? 0 : 1);
        return passed;
    }

    public boolean isFrozen() {
        return frozen;
    }

    private void join(Socket client, Socket server) {
        AtomicBoolean answered = new AtomicBoolean();
        AtomicBoolean dropReply = new AtomicBoolean();
        pump(client, server, request -> {
            while (frozen && !listener.isClosed()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            }
            String last = lastBeforeFreezing.get();
            if (last != null && request.contains(last) && lastBeforeFreezing.compareAndSet(last, null)) {
                frozen = true;
            }
            trips.addAndGet(answered.getAndSet(false) ? 1 : 0);
            Cut what = request.contains(marker) ? cut.getAndSet(null) : null;
            dropReply.compareAndSet(false, what == Cut.REPLY);
            return what == Cut.REQUEST ? null : rewritten(request);
        });
        pump(server, client, reply -> {
            answered.set(true);
            if (dropReply.get()) {
                awaitEnd(server);
            }
            return dropReply.get() ? null : reply;
        });
    }

    /** The server answers statement by statement, and hangs up only after the last. So the client hears of the cut then. */
    private static void awaitEnd(Socket server) {
        // For the rest of a request that the driver writes in pieces.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
        try {
            server.shutdownOutput();
            server.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // It has hung up.
        }
    }

    /** @param passed gives what to pass on, or null to drop the connection */
    private static void pump(Socket from, Socket to, Function<String, @Nullable String> passed) {
        inBackground(() -> {
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                byte[] buffer = new byte[1 << 16];
                for (int count = from.getInputStream().read(buffer);
                        count > 0;
                        count = from.getInputStream().read(buffer)) {
                    String text = passed.apply(new String(buffer, 0, count, StandardCharsets.ISO_8859_1));
                    if (text == null) {
                        break;
                    }
                    to.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
                }
            }
            return null;
        });
    }

    /** The task ends with an exception when its socket is closed. */
    private static void inBackground(Callable<Void> task) {
        Thread thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
