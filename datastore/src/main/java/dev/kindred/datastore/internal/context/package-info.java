/**
 * The services that all work on one open store shares. Uses policies, ids, usage, the cache and the layers below them.
 */
@NullMarked
package dev.kindred.datastore.internal.context;

import org.jspecify.annotations.NullMarked;
