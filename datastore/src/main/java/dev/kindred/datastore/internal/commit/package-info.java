/**
 * Turns what a transaction has read and written into one conditional batch. Uses the context and the layers below it.
 */
@NullMarked
package dev.kindred.datastore.internal.commit;

import org.jspecify.annotations.NullMarked;
