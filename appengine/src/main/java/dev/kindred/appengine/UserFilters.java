package dev.kindred.appengine;

import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.User;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** App Engine compares users by address alone. The store orders them by address and then domain. */
final class UserFilters {
    private UserFilters() {}

    /** @param kind the query's kind, in its namespace */
    static Filter byAddress(Filter.Compare filter, Query kind, Operations store) {
        if (!(filter.value() instanceof User user)) {
            return filter;
        }
        String property = filter.property();
        User first = new User(user.email(), "", null, null);
        User next = new User(user.email() + '\0', "", null, null);
        return switch (filter.operator()) {
            case LESS, GREATER_OR_EQUAL -> new Filter.Compare(property, filter.operator(), first);
            case LESS_OR_EQUAL -> Filter.lt(property, next);
            case GREATER -> Filter.ge(property, next);
            default -> {
                // A range would not be an equality, which is what the query's indexes and sorts count on.
                Query upToNext =
                        kind.where(Filter.lt(property, next)).project(property).orderBy(Sort.asc(property));
                List<Object> stored = Stream.iterate(
                                store.first(upToNext.where(Filter.ge(property, first))),
                                Optional::isPresent,
                                found -> store.first(upToNext.where(
                                        Filter.gt(property, found.orElseThrow().get(property)))))
                        .map(found -> found.orElseThrow().require(property, User.class))
                        .<Object>map(found -> new User(found.email(), found.authDomain(), null, null))
                        .toList();
                yield stored.size() > 1
                        ? Filter.in(property, stored)
                        : Filter.eq(property, stored.isEmpty() ? user : stored.get(0));
            }
        };
    }
}
