package dev.kindred.internal.rules;

import java.util.List;
import java.util.stream.Stream;

/** An annotation on a class or attribute, whether the compiler or reflection found it. */
public interface AnnotationUse {
    /** The annotation's qualified name. */
    String type();

    /** A member's value or default: a list for an array, a use for an annotation, and else what prints as the value. */
    Object value(String member);

    default String text(String member) {
        return value(member).toString();
    }

    default boolean flag(String member) {
        return text(member).equals("true");
    }

    /** The elements of an array, or else the one value. */
    default List<?> values(String member) {
        Object value = value(member);
        return value instanceof List<?> all ? all : List.of(value);
    }

    default Stream<AnnotationUse> nested(String member) {
        return values(member).stream().map(AnnotationUse.class::cast);
    }
}
