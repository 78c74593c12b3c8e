/**
 * What sets strict mode, a restore and a sweep apart from ordinary work. Uses queries and the layers below them.
 */
@NullMarked
package dev.kindred.datastore.internal.policy;

import org.jspecify.annotations.NullMarked;
