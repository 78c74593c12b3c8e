/** The Jakarta Persistence provider, and the few calls that it adds to the standard API. */
@NullMarked
package dev.kindred;

import org.jspecify.annotations.NullMarked;
