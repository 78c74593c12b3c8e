/** Replaces the storage side of Hibernate's persisters and transactions. Uses the mapping, the model and the work. */
@NullMarked
package dev.kindred.internal.hibernate.persist;

import org.jspecify.annotations.NullMarked;
