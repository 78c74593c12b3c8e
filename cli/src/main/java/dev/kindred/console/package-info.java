/** The admin console and the remote API. {@link dev.kindred.console.Console} starts both. Uses the
 * packages under {@code cli.internal}. */
@NullMarked
package dev.kindred.console;

import org.jspecify.annotations.NullMarked;
