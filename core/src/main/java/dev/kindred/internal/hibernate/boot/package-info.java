/** Switches Hibernate over to Kindred for one persistence unit: its services, dialect, factory and sessions. */
@NullMarked
package dev.kindred.internal.hibernate.boot;

import org.jspecify.annotations.NullMarked;
