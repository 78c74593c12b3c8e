/**
 * Changes to whole kinds, indexes and namespaces. Uses the context and the layers below it, and no transaction.
 */
@NullMarked
package dev.kindred.datastore.internal.schema;

import org.jspecify.annotations.NullMarked;
