/**
 * The pieces of SQL in a mapping, such as restrictions, filters, formulas and checks, as expressions of a plan. It uses
 * H2's parser, and knows nothing of Hibernate.
 */
@NullMarked
package dev.kindred.internal.fragment;

import org.jspecify.annotations.NullMarked;
