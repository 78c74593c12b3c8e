package dev.kindred.cli.internal.gql;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.User;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A property of the queried kind. What the store holds in it says what a literal means. */
record QueriedProperty(Query kind, String name, @Nullable ScalarType held, boolean refersById, Datastore datastore) {
    /** A value as this property would hold it. */
    @Nullable
    Object fitted(@Nullable Object value) {
        if (value instanceof Key key) {
            Key placed = key.namespace().isEmpty() ? key.inNamespace(kind.namespace()) : key;
            return refersById ? placed.withParent(null) : placed;
        }
        // App Engine keeps a time of day as an instant in 1970.
        return value instanceof LocalTime time && held == ScalarType.INSTANT
                ? LocalDate.EPOCH.atTime(time).toInstant(ZoneOffset.UTC)
                : value;
    }

    /** On App Engine a user without a domain has the application's. Here it has the one that is stored with its address. */
    User user(String address) {
        List<Entity> stored = datastore.list(kind.where(Filter.ge(name, new User(address, "", null, null)))
                .where(Filter.lt(name, new User(address + '\0', "", null, null)))
                .project(name)
                .distinct()
                .limit(2));
        List<String> domains = stored.stream()
                .map(entity -> entity.require(name, User.class).authDomain())
                .toList();
        if (domains.size() > 1) {
            throw new IllegalArgumentException(
                    "%s is stored with the domains %s and %s. Name one, as in USER('%1$s', '%2$s')"
                            .formatted(address, domains.get(0), domains.get(1)));
        }
        return new User(address, domains.isEmpty() ? "" : domains.get(0), null, null);
    }
}
