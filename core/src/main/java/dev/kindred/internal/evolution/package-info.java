/**
 * Fits a unit's classes to what other versions of them have stored. It uses the model and the datastore's API, and
 * nothing of Hibernate.
 */
@NullMarked
package dev.kindred.internal.evolution;

import org.jspecify.annotations.NullMarked;
