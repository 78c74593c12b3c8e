/** The calls that Kindred makes into Hibernate's internal packages. It uses nothing of Kindred's. */
@NullMarked
package dev.kindred.internal.hibernate.compat;

import org.jspecify.annotations.NullMarked;
