package dev.kindred.appengine.services.internal.queue;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells this process's own requests from all others. A ticket is random, good for one request, and never stored. */
public final class Tickets {
    public static final String HEADER = "X-AppEngine-Kindred-Ticket";

    private final Map<String, String> origins = new ConcurrentHashMap<>();

    String issue(String origin) {
        String ticket = UUID.randomUUID().toString();
        origins.put(ticket, origin);
        return ticket;
    }

    /** The origin of the request that the ticket was issued for; null if it is unknown or used. */
    public @Nullable String redeem(String ticket) {
        return origins.remove(ticket);
    }
}
