/**
 * Exports, their JSON, and loading files in bounded transactions. Uses the engine and the layers below it.
 */
@NullMarked
package dev.kindred.datastore.internal.backup;

import org.jspecify.annotations.NullMarked;
