/** The embedded store: H2's MVStore behind a redo log. Uses the store interface and the datastore's exceptions. */
@NullMarked
package dev.kindred.datastore.internal.embedded;

import org.jspecify.annotations.NullMarked;
