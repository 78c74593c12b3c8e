/** The names of the settings, for every module that reads some. Uses nothing else. */
@NullMarked
package dev.kindred.datastore.internal.config;

import org.jspecify.annotations.NullMarked;
