/** The store as one table of an SQL database. Uses the store interface and the datastore's exceptions. */
@NullMarked
package dev.kindred.datastore.internal.jdbc;

import org.jspecify.annotations.NullMarked;
