package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Digests;
import dev.kindred.datastore.internal.codec.ValueCodec;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** Writes and reads the cursors of one query. A cursor holds a position and a digest of itself and the query. */
final class Cursors {
    private static final int DIGEST_BYTES = 8;

    private final Query query;
    private final List<Branch> branches;
    private final Order order;

    Cursors(Query query, List<Branch> branches, Order order) {
        this.query = query;
        this.branches = branches;
        this.order = order;
    }

    /** The gap just before or after a position. Without parts, it is before or after every position. */
    record Edge(Position position, boolean isAfter) {
        static final Edge FIRST = new Edge(new Position(new byte[0][]), false);

        static Edge after(Position position) {
            return new Edge(position, true);
        }

        boolean precedes(Position other) {
            int order = position.parts().length == 0 ? 0 : other.compareTo(position);
            return order > 0 || (order == 0 && !isAfter);
        }

        /** The same gap in the opposite order. Projected values that follow the key ascend in both. */
        Edge reversed(int keyPart) {
            byte[][] parts = position.parts().clone();
            for (int i = 0; i <= keyPart && i < parts.length; i++) {
                parts[i] = ByteArrays.inverted(parts[i]);
            }
            return new Edge(new Position(parts), !isAfter);
        }
    }

    /** Cursors are written for ascending keys, so that a query and its reverse share them. */
    private Edge directed(Edge edge) {
        return order.keyDescending() ? edge.reversed(order.keyPart()) : edge;
    }

    Cursor encode(Edge edge) {
        Edge ascending = directed(edge);
        ByteWriter out = new ByteWriter().put(ascending.isAfter() ? 1 : 0);
        for (byte[] part : ascending.position().parts()) {
            out.sized(part);
        }
        byte[] content = out.toArray();
        return Cursor.parse(
                Base64.getUrlEncoder().withoutPadding().encodeToString(ByteArrays.concat(digest(content), content)));
    }

    Edge decode(Cursor cursor) {
        try {
            ByteReader whole = new ByteReader(Base64.getUrlDecoder().decode(cursor.toString()));
            byte[] digest = whole.take(DIGEST_BYTES);
            byte[] content = whole.rest();
            ByteReader in = new ByteReader(content);
            boolean isAfter = in.next() != 0;
            List<byte[]> parts = new ArrayList<>();
            while (in.hasMore()) {
                parts.add(in.sized());
            }
            if (!Arrays.equals(digest, digest(content)) || (!parts.isEmpty() && parts.size() <= order.keyPart())) {
                throw new IllegalArgumentException("its digest does not fit");
            }
            return directed(new Edge(new Position(parts.toArray(byte[][]::new)), isAfter));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The cursor is garbled, or comes from another query. Start again without it.", e);
        }
    }

    private byte[] digest(byte[] content) {
        ByteWriter out = new ByteWriter().sized(content).text(query.namespace());
        ValueCodec.write(ValueCodec.write(out, query.kind()), query.ancestor()).put(query.isChildrenOnly() ? 1 : 0);
        ValueCodec.write(out, query.projection())
                .put(query.isDistinct() ? 1 : 0)
                .varint(order.lists().size());
        for (Sort sort : order.sorts()) {
            out.text(sort.property()).put(sort.descending() == order.keyDescending() ? 0 : 1);
        }
        for (Branch branch : branches) {
            out.put(0);
            for (EqualityFilter equality : branch.equalities()) {
                out.text(equality.property);
                equality.ranks.forEach(
                        (value, rank) -> out.put(value).varint(order.lists().isEmpty() ? 0 : rank));
            }
            branch.inequalities().forEach((property, inequality) -> {
                out.text(property);
                for (Interval span : inequality.intervals()) {
                    out.sized(span.low() == null ? ByteArrays.EMPTY : span.low())
                            .put(span.lowIncluded() ? 1 : 0);
                    out.sized(span.high() == null ? ByteArrays.EMPTY : span.high())
                            .put(span.highIncluded() ? 1 : 0);
                }
            });
        }
        return Arrays.copyOf(Digests.sha256(out.toArray()), DIGEST_BYTES);
    }
}
