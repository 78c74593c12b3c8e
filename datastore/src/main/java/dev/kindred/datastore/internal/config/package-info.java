/** Checks of what an application gives Kindred: names of settings, and versions. Uses only the datastore's exceptions. */
@NullMarked
package dev.kindred.datastore.internal.config;

import org.jspecify.annotations.NullMarked;
