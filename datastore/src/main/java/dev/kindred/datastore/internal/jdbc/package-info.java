/** The store as one table of an SQL database. Only the dialects know one database from another. */
@NullMarked
package dev.kindred.datastore.internal.jdbc;

import org.jspecify.annotations.NullMarked;
