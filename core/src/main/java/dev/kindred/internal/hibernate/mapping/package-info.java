/** Reads Hibernate's mapping into Kindred's model and the catalog's declarations, and refuses what has no meaning. */
@NullMarked
package dev.kindred.internal.hibernate.mapping;

import org.jspecify.annotations.NullMarked;
