package dev.kindred.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Compares text without case: in conditions, orders, groups, joins and unique values. The text is stored as it is written.
 * On a class or an embedded attribute, it covers all the text in it but generated ids.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD})
public @interface IgnoreCase {
    /** Whether accents are ignored too, as by default on MySQL, where {@code José} equals {@code jose}. */
    boolean accents() default false;
}
