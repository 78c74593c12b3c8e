/** Copies a unit's entities from and to ordinary tables, and keeps a unit from starting beside rows that it would miss. */
@NullMarked
package dev.kindred.internal.hibernate.tables;

import org.jspecify.annotations.NullMarked;
