/** Turns a flush into changes to stored entities. Uses loading and what that uses. */
@NullMarked
package dev.kindred.internal.hibernate.write;

import org.jspecify.annotations.NullMarked;
