package dev.kindred.internal.hibernate.query.compile;

import org.hibernate.query.SemanticException;

/** The refusal of a construct. Hibernate hands it on as an {@link IllegalArgumentException}. */
public final class Unsupported {
    private Unsupported() {}

    /** The planner cannot run a statement, which therefore goes through Hibernate's translation to SQL. */
    public static final class NeedsSql extends SemanticException {
        private static final long serialVersionUID = 1;

        private NeedsSql(String construct) {
            super(construct);
        }
    }

    /** For what only the planner lacks. */
    static SemanticException construct(String construct) {
        return new NeedsSql(construct);
    }

    /** For what SQL cannot do either. */
    static SemanticException anywhere(String construct, String wayOut) {
        return new SemanticException("Kindred does not support " + construct + ". " + wayOut);
    }

    static SemanticException node(Object node) {
        return construct(node.getClass().getSimpleName().replaceFirst("^Sqm", ""));
    }
}
