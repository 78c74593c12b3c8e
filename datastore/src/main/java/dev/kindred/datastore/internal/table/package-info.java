/**
 * Entities seen as the rows of SQL tables: what the tables are, where each column's value lies, and how conditions and
 * orders become keys and queries. It uses only the public API, and all values are in their stored forms.
 */
@NullMarked
package dev.kindred.datastore.internal.table;

import org.jspecify.annotations.NullMarked;
