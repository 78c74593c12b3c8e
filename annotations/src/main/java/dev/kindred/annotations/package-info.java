/** The annotations that Kindred adds to Jakarta Persistence. Uses nothing else. */
@NullMarked
package dev.kindred.annotations;

import org.jspecify.annotations.NullMarked;
