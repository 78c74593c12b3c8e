package dev.kindred.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says what an attribute or an entity class was called when its data was stored. No data is rewritten, and a version of
 * the application that still uses the former name can share the store. A rename that keeps the table or the column
 * needs no annotation.
 *
 * <p>The store remembers an attribute's names, so the annotation can go once every store has met it. On an entity class
 * it has to stay while the table may change: keys hold the kind, which keeps the first name.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD})
public @interface FormerName {
    /** The former names, oldest first. For an attribute that had a column name, that name. */
    String[] value();
}
