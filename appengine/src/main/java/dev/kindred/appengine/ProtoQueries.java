package dev.kindred.appengine;

import static java.util.Objects.requireNonNull;

import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.CompositeIndex;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.CompiledCursor;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Values;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates queries, cursors and indexes. The client has split OR, IN and != into sub-queries by now. */
final class ProtoQueries {
    private ProtoQueries() {}

    /** The query without its offset. The store is asked about the users that it filters by. */
    static Query read(DatastoreV3Pb.Query request, Operations store) {
        Query kind = (request.hasKind() ? Query.kind(request.getKind()) : Query.anyKind())
                .inNamespace(request.getNameSpace());
        Query query = kind;
        if (request.hasAncestor()) {
            // This refuses an ancestor from another namespace.
            query = query.under(ProtoKeys.read(request.getAncestor())).inNamespace(request.getNameSpace());
        }
        // A cursor is tied to the order of the filters, which the client does not keep.
        List<Filter> filters = request.getFilterList().stream()
                .map(ProtoQueries::filter)
                .sorted(Comparator.comparing(Filter.Compare::property)
                        .thenComparing(Filter.Compare::value, Values::compare))
                .map(filter -> UserFilters.byAddress(filter, kind, store))
                .toList();
        query = query.where(new Filter.And(filters))
                .orderBy(request.getOrderList().stream()
                        .map(order -> new Sort(
                                order.getProperty(),
                                order.getDirection() == DatastoreV3Pb.Query.Order.Direction.DESCENDING))
                        .toArray(Sort[]::new))
                // To merge sub-queries, the client projects all that they sort by, and each result has its key anyway.
                .project(request.getPropertyNameList().stream()
                        .filter(name -> !name.equals(Query.KEY))
                        .toArray(String[]::new))
                .startAt(cursor(request.getCompiledCursor()))
                .endAt(cursor(request.getEndCompiledCursor()));
        query = request.getKeysOnly() ? query.keysOnly() : query;
        query = request.getGroupByPropertyNameCount() > 0 ? query.distinct() : query;
        return request.hasLimit() ? query.limit(request.getLimit()) : query;
    }

    /** The client's own cursor for "before the first result" is empty. */
    static boolean endsAtItsStart(DatastoreV3Pb.Query request) {
        return request.hasEndCompiledCursor() && cursor(request.getEndCompiledCursor()) == null;
    }

    private static Filter.Compare filter(DatastoreV3Pb.Query.Filter filter) {
        Filter.Operator operator = switch (filter.getOp()) {
            // The client leaves an IN with one value as it is.
            case EQUAL, IN -> Filter.Operator.EQUAL;
            case LESS_THAN -> Filter.Operator.LESS;
            case LESS_THAN_OR_EQUAL -> Filter.Operator.LESS_OR_EQUAL;
            case GREATER_THAN -> Filter.Operator.GREATER;
            case GREATER_THAN_OR_EQUAL -> Filter.Operator.GREATER_OR_EQUAL;
            default ->
                throw new IllegalArgumentException(
                        "The filter " + filter.getOp()
                                + " is not supported. For a region, filter on a range of latitudes and check the rest in memory.");
        };
        return new Filter.Compare(
                filter.getProperty(0).getName(),
                operator,
                ProtoValues.readPlain(filter.getProperty(0).getValue()));
    }

    private static @Nullable Cursor cursor(CompiledCursor compiled) {
        if (compiled.getSerializedSize() == 0) {
            return null;
        }
        // One that App Engine wrote has no such field, and is refused as garbled when its query runs.
        return Cursor.parse(compiled.getAbsolutePosition().getKey().toStringUtf8());
    }

    static CompiledCursor cursorOf(Results results) {
        CompiledCursor.Builder compiled = CompiledCursor.newBuilder();
        compiled.getAbsolutePositionBuilder()
                .setKey(ByteString.copyFromUtf8(requireNonNull(results.cursor()).toString()));
        return compiled.build();
    }

    /** Those of the indexes that App Engine would call composite. */
    static List<CompositeIndex> write(List<Index> indexes, String application) {
        return indexes.stream()
                .filter(index -> !index.unique()
                        && !index.equals(Index.of(
                                index.kind(), Sort.asc(index.columns().get(0).property()))))
                .map(index -> write(index, application))
                .toList();
    }

    private static CompositeIndex write(Index index, String application) {
        OnestoreEntity.Index.Builder definition =
                OnestoreEntity.Index.newBuilder().setEntityType(index.kind()).setAncestor(index.ancestor());
        for (Sort column : index.columns()) {
            definition
                    .addPropertyBuilder()
                    .setName(column.property())
                    .setDirection(
                            column.descending()
                                    ? OnestoreEntity.Index.Property.Direction.DESCENDING
                                    : OnestoreEntity.Index.Property.Direction.ASCENDING);
        }
        // Queries are answered even while an index is being filled.
        return CompositeIndex.newBuilder()
                .setAppId(application)
                .setId(Integer.toUnsignedLong(index.toString().hashCode()))
                .setState(CompositeIndex.State.READ_WRITE)
                .setDefinition(definition)
                .build();
    }
}
