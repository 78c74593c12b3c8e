package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.Cursor;
import java.util.List;
import java.util.Objects;
import org.hibernate.jpa.HibernateHints;
import org.hibernate.query.spi.QueryOptions;
import org.jspecify.annotations.Nullable;

/**
 * Carries a cursor as a query's last database hint, which Hibernate hands on to whatever runs the query.
 *
 * <p>A query specification makes its query without asking the session, and that query drops each hint that Hibernate
 * does not know. So the name that applications use is spelt like Hibernate's own for a database hint. A {@link
 * KindredQuery} tells the two apart by identity, and keeps hints that are meant for an SQL database out.
 */
public final class CursorHint {
    public static final String NAME = "kindred.cursor";

    @SuppressWarnings("StringConstructor") // it needs an identity of its own
    public static final String NAME_FOR_ANY_QUERY = new String(HibernateHints.HINT_QUERY_DATABASE);

    public static final String DROPPED = "This query cannot take the hint \"" + NAME
            + "\", and would start from its first result. For a SelectionSpecification, name the hint Queries.CURSOR, or make the query with entityManager.createQuery(specification.reference()).";

    private CursorHint() {}

    @SuppressWarnings("ReferenceEquality") // see above
    static boolean isNamed(String name) {
        return name.equals(NAME) || name == NAME_FOR_ANY_QUERY;
    }

    static String encode(@Nullable Object cursor) {
        if (cursor != null && !(cursor instanceof Cursor) && !(cursor instanceof String)) {
            throw new IllegalArgumentException("The hint " + NAME + " takes a Cursor or its text, not a "
                    + cursor.getClass().getName() + ".");
        }
        return Objects.toString(cursor, "");
    }

    /** The cursor that was given last, if any. */
    static @Nullable Cursor in(QueryOptions options) {
        List<@Nullable String> hints = options.getDatabaseHints();
        String text = hints == null || hints.isEmpty() ? null : hints.get(hints.size() - 1);
        return text == null || text.isEmpty() ? null : Cursor.parse(text);
    }
}
