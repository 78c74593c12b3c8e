package dev.kindred.appengine;

import com.google.appengine.api.datastore.Projection;
import com.google.appengine.api.datastore.Query.CompositeFilter;
import com.google.appengine.api.datastore.Query.CompositeFilterOperator;
import com.google.appengine.api.datastore.Query.FilterPredicate;
import com.google.appengine.api.datastore.Query.SortDirection;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import java.util.List;

/** Google's queries in the native API, whose strict mode does for itself what Google's client does to OR, IN and !=. */
public final class NativeQueries {
    private NativeQueries() {}

    public static List<String> run(Datastore datastore, com.google.appengine.api.datastore.Query query) {
        return datastore.list(of(query)).stream()
                .map(entity -> entity.key().toString())
                .toList();
    }

    public static List<String> keys(List<com.google.appengine.api.datastore.Entity> entities) {
        return entities.stream()
                .map(entity -> value(entity.getKey()).toString())
                .toList();
    }

    private static Query of(com.google.appengine.api.datastore.Query given) {
        Query query = (given.getKind() == null ? Query.anyKind() : Query.kind(given.getKind()))
                .inNamespace(given.getNamespace())
                .orderBy(given.getSortPredicates().stream()
                        .map(sort -> new Sort(sort.getPropertyName(), sort.getDirection() == SortDirection.DESCENDING))
                        .toArray(Sort[]::new))
                .project(
                        given.getProjections().stream().map(Projection::getName).toArray(String[]::new));
        query = given.getAncestor() == null ? query : query.under((Key) value(given.getAncestor()));
        query = given.getFilter() == null ? query : query.where(of(given.getFilter()));
        query = given.isKeysOnly() ? query.keysOnly() : query;
        return given.getDistinct() ? query.distinct() : query;
    }

    private static Filter of(com.google.appengine.api.datastore.Query.Filter given) {
        if (given instanceof CompositeFilter composite) {
            List<Filter> parts =
                    composite.getSubFilters().stream().map(NativeQueries::of).toList();
            return composite.getOperator() == CompositeFilterOperator.AND
                    ? new Filter.And(parts)
                    : new Filter.Or(parts);
        }
        FilterPredicate predicate = (FilterPredicate) given;
        String name = predicate.getPropertyName();
        Object value = value(predicate.getValue());
        return switch (predicate.getOperator()) {
            case IN -> Filter.in(name, (List<?>) value);
            case EQUAL -> Filter.eq(name, value);
            case NOT_EQUAL -> Filter.ne(name, value);
            case LESS_THAN -> Filter.lt(name, value);
            case LESS_THAN_OR_EQUAL -> Filter.le(name, value);
            case GREATER_THAN -> Filter.gt(name, value);
            case GREATER_THAN_OR_EQUAL -> Filter.ge(name, value);
        };
    }

    private static Object value(Object given) {
        var holder = new com.google.appengine.api.datastore.Entity("Holder");
        holder.setProperty("value", given);
        return ProtoEntities.read(com.google.appengine.api.datastore.EntityTranslator.convertToPb(holder))
                .get("value");
    }
}
