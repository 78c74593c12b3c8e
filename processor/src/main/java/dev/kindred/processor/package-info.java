/**
 * The annotation processor. It reads annotations by name and uses only the JDK and {@code dev.kindred.ownership}, so
 * that it brings no library onto the processor path.
 */
@NullMarked
package dev.kindred.processor;

import org.jspecify.annotations.NullMarked;
