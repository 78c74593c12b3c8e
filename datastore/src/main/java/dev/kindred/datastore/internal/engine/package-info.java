/**
 * Opens a store, and puts the layers below together as a {@link dev.kindred.datastore.Datastore}. Uses all of them.
 */
@NullMarked
package dev.kindred.datastore.internal.engine;

import org.jspecify.annotations.NullMarked;
