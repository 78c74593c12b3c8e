package dev.kindred.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Stands in for a network: relays connections to a port on loopback, and holds each reply back for a while. */
final class DelayingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());

    DelayingProxy(int port, Duration roundTrip) throws IOException {
        inBackground(() -> {
            for (; ; ) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                inBackground(() -> relay(client, server, 0));
                inBackground(() -> relay(server, client, roundTrip.toNanos()));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private static Void relay(Socket from, Socket to, long nanos) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 20];
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                LockSupport.parkNanos(nanos);
                to.getOutputStream().write(buffer, 0, count);
            }
        }
        return null;
    }

    /** The work ends, by an exception, when its socket is closed. */
    private static void inBackground(Callable<Void> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
