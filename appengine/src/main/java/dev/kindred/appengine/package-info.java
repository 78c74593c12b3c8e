/**
 * Serves App Engine's Java datastore API from a Kindred store. Start at {@link dev.kindred.appengine.AppEngineBridge}.
 * It translates protocol buffers to the native API in strict mode, and uses nothing else of the datastore.
 */
@NullMarked
package dev.kindred.appengine;

import org.jspecify.annotations.NullMarked;
