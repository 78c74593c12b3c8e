/** One JPA transaction's reads and writes in terms of references. Uses the model and the datastore's API. */
@NullMarked
package dev.kindred.internal.work;

import org.jspecify.annotations.NullMarked;
