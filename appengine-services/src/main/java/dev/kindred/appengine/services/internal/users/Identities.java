package dev.kindred.appengine.services.internal.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.appengine.services.internal.config.ServiceSettings;
import dev.kindred.appengine.services.internal.protocol.Digests;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The owner's word on who users are: which proxy vouches for them, who is an admin, and what their ids are. */
public final class Identities {
    private static final System.Logger LOG = System.getLogger(Identities.class.getName());
    private static final String IDS = "_UserId";
    private static final Set<String> LOOPBACK = Set.of("127.0.0.1", "0:0:0:0:0:0:0:1", "::1");

    /** Google's Identity-Aware Proxy puts it before the address. */
    private static final String GOOGLE_PREFIX = "accounts.google.com:";

    private static final int LONGEST_ADDRESS = 320;
    private static final BigInteger ID_RANGE = BigInteger.TEN.pow(20);

    private final Datastore datastore;
    private final @Nullable String header;
    private final Set<String> proxies;
    private final Set<String> admins = new HashSet<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    public Identities(ServiceSettings settings, Datastore datastore) {
        this.datastore = datastore;
        this.header = settings.text("kindred.user_header");
        List<String> given = settings.list("kindred.proxy_addresses");
        this.proxies = given.isEmpty() ? LOOPBACK : Set.copyOf(given);
        settings.list("kindred.admins").forEach(admin -> admins.add(folded(admin)));
    }

    /** Only ASCII letters lose their case, or the Kelvin sign would pass for an admin's K. */
    private static String folded(String email) {
        StringBuilder folded = new StringBuilder();
        email.chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    /** The header in which a proxy names the user. Null if the servlet container signs users in. */
    public @Nullable String header() {
        return header;
    }

    /** The user in the values of {@link #header}. Two values mean that the proxy passed on the client's own. */
    public @Nullable String vouchedFor(List<String> values, String remoteAddress) {
        if (values.size() != 1 || values.get(0).contains(",") || values.get(0).length() > LONGEST_ADDRESS) {
            return null;
        }
        if (!proxies.contains("*") && !proxies.contains(remoteAddress.replaceAll("[\\[\\]]", ""))) {
            if (!warned.getAndSet(true)) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "The header " + header + " from " + remoteAddress
                                + " is ignored. If that is your proxy, add it to kindred.proxy_addresses.");
            }
            return null;
        }
        String value = values.get(0).strip();
        String email = value.startsWith(GOOGLE_PREFIX) ? value.substring(GOOGLE_PREFIX.length()) : value;
        // Apache's httpd writes "(null)" for a variable that is not set.
        return email.isEmpty() || email.equals("(null)") ? null : email;
    }

    public boolean isAdmin(String email) {
        return admins.contains(folded(email));
    }

    /** The id that Google gave the user, if the owner has stored it. Else 21 digits, as Google's, made of the address. */
    public String idOf(String email) {
        return datastore
                .get(Key.of(IDS, folded(email)))
                .map(stored -> stored.get("userId"))
                .map(Object::toString)
                .orElseGet(() -> new BigInteger(1, Digests.sha256(email.getBytes(UTF_8)))
                        .mod(ID_RANGE)
                        .add(ID_RANGE)
                        .toString());
    }
}
