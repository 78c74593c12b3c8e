package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.kindred.appengine.services.internal.config.ServiceSettings;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends requests to this process's own web application, each with a ticket that its front end knows. */
public final class ApplicationClient {
    private static final System.Logger LOG = System.getLogger(ApplicationClient.class.getName());
    private static final String SETTING = "kindred.application_url";

    /** The connection has its own, and the front end's come from Kindred alone. */
    private static final Pattern DROPPED =
            Pattern.compile("(?i)host|connection|content-length|expect|upgrade|transfer-encoding");

    /** A container refuses a malformed request with these, before the application can see it. */
    private static final Set<Integer> MALFORMED = Set.of(400, 414, 431);

    private static final int FAILED = 500;
    private static final int TIMED_OUT = 504;

    /** @param origin the remote address by which applications know App Engine's own requests */
    record Call(
            String method,
            String path,
            List<Map.Entry<String, String>> headers,
            byte[] body,
            String origin,
            Duration deadline) {
        /** That of App Engine's longest tasks. A request cannot be ended, so giving up sooner would run a task twice at once. */
        static final Duration LONGEST = Duration.ofDays(1);

        /** @throws IllegalArgumentException if HTTP cannot carry the call */
        HttpRequest.Builder to(String base) {
            HttpRequest.Builder request = HttpRequest.newBuilder(
                            URI.create(URI.create(base + path).toASCIIString()))
                    .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                    .timeout(deadline)
                    .header("User-Agent", "AppEngine-Google; (+http://code.google.com/appengine)");
            headers.stream()
                    .filter(header -> !DROPPED.matcher(header.getKey()).matches())
                    .forEach(header -> request.header(header.getKey(), header.getValue()));
            return request;
        }

        void check() {
            to("http://localhost");
        }
    }

    private final Supplier<@Nullable String> address;
    private final Tickets tickets;
    private final AtomicBoolean unreachable = new AtomicBoolean();
    private final Instant patience = Instant.now().plusSeconds(120);
    private volatile @Nullable String base;
    private @Nullable HttpClient http;

    /** @param address the application's URL as the container knows it, once it listens */
    public ApplicationClient(ServiceSettings settings, Supplier<@Nullable String> address, Tickets tickets) {
        String given = settings.text(SETTING);
        if (given != null && !given.matches("https?://([\\w.-]+|\\[[0-9A-Fa-f:]+])(:[0-9]{1,5})?(/[\\w.~%/-]*)?")) {
            throw new IllegalArgumentException(
                    SETTING + " must be a URL such as http://127.0.0.1:8080, not '" + given + "'.");
        }
        this.base = given == null ? null : given.replaceFirst("/+$", "");
        this.address = address;
        this.tickets = tickets;
    }

    boolean isReady() {
        if (base == null) {
            base = address.get();
        }
        if (base == null && Instant.now().isAfter(patience)) {
            warnOnce("the servlet container names no port for plain HTTP");
        }
        return base != null;
    }

    /** It has threads of its own, so an application without tasks does without it. */
    private synchronized HttpClient http() {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .build();
        }
        return http;
    }

    /** Sends a request, and gives its status or {@link Run#UNDELIVERED} to the callback, exactly once. */
    void send(Supplier<Call> source, IntConsumer callback) {
        HttpRequest request;
        String ticket;
        try {
            Call call = source.get();
            HttpRequest.Builder builder = call.to(requireNonNull(base));
            ticket = tickets.issue(call.origin());
            request = builder.setHeader(Tickets.HEADER, ticket).build();
        } catch (RuntimeException e) {
            // Somebody has edited the stored task. It must not hold up the others.
            LOG.log(System.Logger.Level.WARNING, "A task cannot be made into a request", e);
            callback.accept(FAILED);
            return;
        }
        AtomicBoolean answered = new AtomicBoolean();
        Future<?> unused = http().sendAsync(request, head -> {
                    answered.set(true);
                    return HttpResponse.BodySubscribers.discarding();
                })
                .whenComplete((response, failure) -> {
                    boolean arrived = tickets.redeem(ticket) == null;
                    int status = response != null
                            ? arrived || MALFORMED.contains(response.statusCode())
                                    ? response.statusCode()
                                    : Run.UNDELIVERED
                            : arrived ? statusAfter(failure, answered.get()) : Run.UNDELIVERED;
                    if (status == Run.UNDELIVERED) {
                        warnOnce(request.uri() + " gave " + (response != null ? response.statusCode() : failure));
                    } else {
                        unreachable.set(false);
                    }
                    callback.accept(status);
                });
    }

    /** A container cuts the connection if a handler fails after its response has begun, and also when it stops. */
    private static int statusAfter(Throwable failure, boolean answered) {
        return failure.getCause() instanceof HttpTimeoutException ? TIMED_OUT : answered ? FAILED : Run.UNDELIVERED;
    }

    private void warnOnce(String cause) {
        if (!unreachable.getAndSet(true)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Tasks and cron jobs wait, because " + cause + ". Unless the server is starting or stopping, set "
                            + SETTING + " to this process's own address, past any load balancer.");
        }
    }
}
