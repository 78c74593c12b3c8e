/** The commands of {@code kindred}. Each parses its arguments, calls an {@code Admin} and prints. Uses all of this module. */
@NullMarked
package dev.kindred.cli;

import org.jspecify.annotations.NullMarked;
