package dev.kindred.internal.hibernate.query.compile;

import org.jspecify.annotations.Nullable;

/** Makes one item of a result from the values of a row's outputs. */
public interface ResultShape {
    @Nullable
    Object build(Object[] values);
}
