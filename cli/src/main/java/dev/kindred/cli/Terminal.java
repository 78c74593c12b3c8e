package dev.kindred.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.cli.internal.admin.Display;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What a command has of its surroundings. Data goes to {@code out} and all else to {@code err}, both as UTF-8. */
final class Terminal {
    private static final int SECONDS_TO_STOP = 30;

    final InputStream in;
    final OutputStream bytes;
    final Writer out;
    final PrintWriter err;
    final Map<String, String> environment;

    /** Whether a person sees {@code err}. */
    final boolean interactive;

    /** Whether {@code out} is a terminal, which control characters would steer. */
    private final boolean showsData;

    private final CountDownLatch stopAsked = new CountDownLatch(1);
    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile boolean delaysStop;

    Terminal(
            InputStream in,
            OutputStream out,
            OutputStream err,
            Map<String, String> environment,
            boolean interactive,
            boolean showsData) {
        this.in = in;
        this.bytes = out;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        this.err = new PrintWriter(err, true, UTF_8);
        this.environment = environment;
        this.interactive = interactive;
        this.showsData = showsData;
    }

    /** Says that the command looks at {@link #isStopping}, so that Ctrl-C waits for its last words. */
    void delayStop() {
        delaysStop = true;
    }

    boolean isStopping() {
        return stopAsked.getCount() == 0;
    }

    void awaitStop() throws InterruptedException {
        delayStop();
        stopAsked.await();
    }

    /** What Ctrl-C does. */
    void stop() {
        stopAsked.countDown();
        try {
            if (delaysStop && !finished.await(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
                err.println("kindred: The command did not stop in time, and ends as in a crash.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void finish() {
        finished.countDown();
    }

    /** A line of data. In JSON and in keys, the escapes of control characters stand for the same text. */
    void print(String line) {
        try {
            out.append(Display.oneLine(line)).append('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Text in a format that has no escapes: exact for a file or a pipe, and harmless for a terminal. */
    String raw(String text) {
        return showsData ? Display.oneLine(text) : text;
    }

    /** A message, after the data so far. It may quote stored text. */
    void say(String message) throws IOException {
        out.flush();
        err.println(Display.oneLine(message));
    }
}
