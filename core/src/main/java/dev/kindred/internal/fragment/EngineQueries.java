package dev.kindred.internal.fragment;

import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.datastore.internal.sql.StoredQuery;
import dev.kindred.internal.plan.function.EvaluationException;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.QueryTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The queries that a mapping has the SQL engine run. */
public final class EngineQueries {
    private final Supplier<SqlEngine> engine;
    private final List<Prepared> all = new ArrayList<>();

    /** @param engine is not called before the first query runs or is checked */
    public EngineQueries(Supplier<SqlEngine> engine) {
        this.engine = engine;
    }

    /** One of them, which knows the annotation that it comes from. */
    final class Prepared {
        private final String origin;
        private final StoredQuery query;

        Prepared(String origin, StoredQuery query) {
            this.origin = origin;
            this.query = query;
        }

        List<@Nullable Object[]> rows(List<? extends List<?>> arguments, UnitOfWork work) {
            try {
                return query.rows(engine.get(), work::reader, arguments);
            } catch (SQLTimeoutException e) {
                throw new QueryTimeoutException(origin + " ran past the timeout of the query or its transaction.", e);
            } catch (SQLException e) {
                throw new EvaluationException(origin + " failed: " + e.getMessage(), e);
            }
        }
    }

    /** Has {@link #check} see to a query. */
    void add(Prepared query) {
        all.add(query);
    }

    /** Tells of each that the engine cannot run. */
    public void check(Consumer<String> refuse) {
        for (Prepared prepared : all) {
            try {
                prepared.query.check(engine.get());
            } catch (SQLException e) {
                refuse.accept(
                        "%s has SQL that Kindred cannot run: %s. It can name the mapped tables and columns, and H2's functions in the manners of kindred.sql_mode."
                                .formatted(
                                        prepared.origin,
                                        String.valueOf(e.getMessage())
                                                .replaceFirst("(?s); SQL statement:.*", "")
                                                .replace('\n', ' ')));
            }
        }
    }
}
