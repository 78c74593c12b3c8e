/**
 * How entity classes map to kinds, keys and properties. It describes stored values only, and uses the datastore's API
 * and nothing of Hibernate.
 */
@NullMarked
package dev.kindred.internal.model;

import org.jspecify.annotations.NullMarked;
