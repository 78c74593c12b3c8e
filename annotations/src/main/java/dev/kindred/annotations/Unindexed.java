package dev.kindred.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Keeps an attribute, or every attribute of a class that is not marked {@link Indexed}, out of the indexes that are built
 * on demand. Queries on the attribute give the same answers, by reading more entities.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD})
public @interface Unindexed {}
