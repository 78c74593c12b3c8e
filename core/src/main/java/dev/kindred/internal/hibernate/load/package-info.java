/** Turns stored entities into managed instances and collections. Uses the session and what that uses. */
@NullMarked
package dev.kindred.internal.hibernate.load;

import org.jspecify.annotations.NullMarked;
