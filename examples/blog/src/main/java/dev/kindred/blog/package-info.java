/** The command that starts the example blog. */
@NullMarked
package dev.kindred.blog;

import org.jspecify.annotations.NullMarked;
