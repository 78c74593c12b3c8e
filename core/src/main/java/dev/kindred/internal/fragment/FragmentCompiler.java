package dev.kindred.internal.fragment;

import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;

/** Compiles a unit's fragments at boot. H2 starts only when the first one comes. */
public final class FragmentCompiler implements AutoCloseable {
    private @Nullable JdbcConnection parsing;

    /** @param type the stored class of its values; Object for any */
    public Fragment compile(FragmentText text, Class<?> type) {
        Fragment simple = SimpleFragments.of(text, type, session());
        if (simple == null) {
            throw new IllegalArgumentException(text.origin()
                    + " has SQL that is more than comparisons of its columns, which Kindred does not support.");
        }
        return simple;
    }

    /** The parser wants a session, for which an empty database does. */
    private SessionLocal session() {
        try {
            if (parsing == null) {
                parsing = new JdbcConnection(
                        "jdbc:h2:mem:;NON_KEYWORDS=KEY,VALUE,USER,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND",
                        null,
                        "",
                        "",
                        false);
            }
            return (SessionLocal) parsing.getSession();
        } catch (SQLException e) {
            throw new IllegalStateException("H2 cannot start.", e);
        }
    }

    @Override
    public void close() {
        if (parsing != null) {
            parsing.getSession().close();
        }
    }
}
