package dev.kindred.internal.hibernate.sql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.results.ResultSetMapping;
import org.hibernate.sql.results.jdbc.spi.JdbcValuesMapping;
import org.hibernate.sql.results.jdbc.spi.JdbcValuesMappingProducer;
import org.hibernate.sql.results.jdbc.spi.JdbcValuesMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how the rows of native queries become results. Hibernate works that out anew for each execution, which takes
 * longer than a read by key. One that is pushed out is worked out again.
 */
final class ResultMappings {
    private final AtomicReferenceArray<@Nullable Resolved> slots = new AtomicReferenceArray<>(1024);

    /** One select whose parameters all follow its WHERE, and so decide no column's type. */
    private static final Pattern FIXED_COLUMNS =
            Pattern.compile("(?is)\\s*+select\\b[^?]*?\\bwhere\\b(?!.*\\b(?:select|values|from)\\b).*");

    /**
     * @param shape all else that the mapping depends on
     * @param fixedFor the SQL, if its columns are the same in each execution
     */
    private record Resolved(
            JdbcValuesMappingProducer producer,
            List<Object> shape,
            @Nullable String fixedFor,
            JdbcValuesMapping mapping) {}

    @SuppressWarnings("ReferenceEquality") // the producer of a plan that Hibernate has cached
    JdbcValuesMapping resolve(
            JdbcValuesMappingProducer producer,
            String sql,
            JdbcValuesMetadata metadata,
            ResultSet rows,
            SharedSessionContractImplementor session)
            throws SQLException {
        LoadQueryInfluencers influencers = session.getLoadQueryInfluencers();
        if (!(producer instanceof ResultSetMapping builders)
                || influencers.hasEnabledFilters()
                || influencers.hasEnabledFetchProfiles()
                || influencers.getEffectiveEntityGraph().getSemantic() != null
                || influencers.getEnabledCascadingFetchProfile() != null) {
            return producer.resolve(metadata, influencers, session.getFactory());
        }
        int slot = Math.floorMod(System.identityHashCode(producer), slots.length());
        Resolved known = slots.get(slot);
        if (known != null
                && known.producer == producer
                && sql.equals(known.fixedFor)
                && known.shape.get(0).equals(builders.getNumberOfResultBuilders())) {
            return known.mapping;
        }
        List<Object> shape = shapeOf(producer, rows.getMetaData());
        if (known == null || known.producer != producer || !known.shape.equals(shape)) {
            known = new Resolved(
                    producer,
                    shape,
                    FIXED_COLUMNS.matcher(sql).matches() ? sql : null,
                    producer.resolve(metadata, influencers, session.getFactory()));
            slots.set(slot, known);
        }
        return known.mapping;
    }

    /** A column's type may follow from a parameter's. */
    private static List<Object> shapeOf(JdbcValuesMappingProducer producer, ResultSetMetaData columns)
            throws SQLException {
        List<Object> shape = new ArrayList<>(3 * columns.getColumnCount() + 1);
        shape.add(((ResultSetMapping) producer).getNumberOfResultBuilders());
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            shape.add(columns.getColumnLabel(i));
            shape.add(columns.getColumnTypeName(i));
            shape.add(columns.getPrecision(i) == 1);
        }
        return shape;
    }
}
