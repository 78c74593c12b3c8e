package dev.kindred.internal.hibernate.query.compile;

import org.hibernate.query.SemanticException;

/** The refusal of a construct. Hibernate hands it on as an {@link IllegalArgumentException}. */
final class Unsupported {
    private Unsupported() {}

    static SemanticException construct(String construct, String wayOut) {
        return new SemanticException("Kindred does not support " + construct + ". " + wayOut);
    }

    static SemanticException node(Object node) {
        String name = node.getClass().getSimpleName().replaceFirst("^Sqm", "");
        return construct("the HQL construct " + name + " here", "Select its operands and compute it in Java.");
    }
}
