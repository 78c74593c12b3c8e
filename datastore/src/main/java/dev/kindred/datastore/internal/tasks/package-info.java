/** Runs work in the background. Uses nothing of the datastore, so every layer may use it. */
@NullMarked
package dev.kindred.datastore.internal.tasks;

import org.jspecify.annotations.NullMarked;
