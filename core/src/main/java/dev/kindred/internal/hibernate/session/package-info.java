/** A session's transaction, locks and what it remembers of its instances. Uses the mapping, the model and the work. */
@NullMarked
package dev.kindred.internal.hibernate.session;

import org.jspecify.annotations.NullMarked;
