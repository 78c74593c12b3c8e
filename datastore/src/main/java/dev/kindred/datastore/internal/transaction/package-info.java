/**
 * What a transaction reads and buffers until it commits, and all that follows from its deletes. Uses commits, the
 * schema, the context and the layers below it.
 */
@NullMarked
package dev.kindred.datastore.internal.transaction;

import org.jspecify.annotations.NullMarked;
