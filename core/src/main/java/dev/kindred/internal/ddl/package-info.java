/** What a database says of its own tables: their names, definitions and counters. It knows nothing of mappings. */
@NullMarked
package dev.kindred.internal.ddl;

import org.jspecify.annotations.NullMarked;
