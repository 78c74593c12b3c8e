/**
 * The annotation processor. It reads annotations by name, and of the provider it uses only {@code dev.kindred.internal.rules}
 * and {@code dev.kindred.internal.ownership}, so that it brings nothing but JavaPoet onto the processor path.
 */
@NullMarked
package dev.kindred.processor;

import org.jspecify.annotations.NullMarked;
