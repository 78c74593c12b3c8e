/**
 * Decides which relations are owned. The provider and the annotation processor both describe their classes to it, so
 * it uses nothing but the JDK.
 */
@NullMarked
package dev.kindred.internal.ownership;

import org.jspecify.annotations.NullMarked;
