/** The checker's two passes: from entities to their rows, and from rows to their entities. Uses the layers below queries. */
@NullMarked
package dev.kindred.datastore.internal.check;

import org.jspecify.annotations.NullMarked;
