package dev.kindred.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a {@code @OneToMany} or {@code @OneToOne} owned: each target's key lies under the key of the entity that
 * declares the relation, and the target is deleted with it. A relation that cascades {@code REMOVE} or has
 * {@code orphanRemoval} is owned without this mark, unless its target has another possible owner.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Owned {}
