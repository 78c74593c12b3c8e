/** Memcache, over items in the process, in the store or on memcached. */
@NullMarked
package dev.kindred.appengine.services.internal.memcache;

import org.jspecify.annotations.NullMarked;
