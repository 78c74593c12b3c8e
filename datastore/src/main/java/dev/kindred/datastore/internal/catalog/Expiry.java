package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which entities have expired, for one transaction. Its clock stands still, as its snapshot does. */
public final class Expiry {
    private static final int REMEMBERED_OWNERS = 10_000;

    private final Function<Key, @Nullable Entity> written;
    private @Nullable Map<Key, Boolean> expiredOwners;
    private @Nullable Instant now;

    /** @param written gives the entity that the transaction has put under a key, if any */
    public Expiry(Function<Key, @Nullable Entity> written) {
        this.written = written;
    }

    /** For work that sees every stored entity. */
    public static Expiry ignored() {
        Expiry ignored = new Expiry(key -> null);
        ignored.now = Instant.MIN;
        return ignored;
    }

    /** The same moment, for another snapshot. */
    public Expiry anew() {
        Expiry again = new Expiry(written);
        again.now = now;
        return again;
    }

    /** The instant that a value of an expiry property stands for; null if it is none. */
    public static @Nullable Instant instantOf(@Nullable Object value) {
        return value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime
                ? Instant.from((TemporalAccessor) value)
                : null;
    }

    /** Whether the entity has expired, or an entity that owns it has. */
    public boolean hasExpired(Entity entity, View view) {
        return view.catalog().mayExpire(entity.key().kind())
                && (isDue(entity, view.catalog()) || expiredOwner(entity.key(), view) != null);
    }

    private boolean isDue(Entity entity, Catalog catalog) {
        String property = catalog.features(entity.key().kind()).expiresAt();
        if (property == null) {
            return false;
        }
        if (now == null) {
            now = Instant.now();
        }
        for (Object value : PropertyValues.all(entity, property, null)) {
            Instant end = instantOf(value);
            if (end != null && end.isBefore(now)) {
                return true;
            }
        }
        return false;
    }

    /** The nearest of a key's owners that has expired, if one has. */
    public @Nullable Key expiredOwner(Key key, View view) {
        Catalog catalog = view.catalog();
        Key owned = key;
        for (Key owner = key.parent();
                owner != null && catalog.owns(owner.kind(), owned.kind());
                owner = owner.parent()) {
            if (catalog.features(owner.kind()).expiresAt() != null && isDue(owner, view)) {
                return owner;
            }
            owned = owner;
        }
        return null;
    }

    private boolean isDue(Key owner, View view) {
        Entity own = written.apply(owner);
        if (own != null) {
            return isDue(own, view.catalog());
        }
        if (expiredOwners == null || expiredOwners.size() > REMEMBERED_OWNERS) {
            expiredOwners = new HashMap<>();
        }
        return expiredOwners.computeIfAbsent(owner, unused -> {
            StoredEntity stored = view.getAll(List.of(owner)).get(0);
            return stored != null && isDue(stored.entity(view), view.catalog());
        });
    }
}
