package dev.kindred.internal.plan;

import org.jspecify.annotations.Nullable;

/** A value that the query spells out. */
public record Constant(@Nullable Object value) implements Expr {
    public static final Expr NULL = new Constant(null);
    public static final Expr TRUE = new Constant(true);
    public static final Expr FALSE = new Constant(false);

    @Override
    public @Nullable Object eval(Object[] row, ExecutionState state) {
        return value;
    }
}
