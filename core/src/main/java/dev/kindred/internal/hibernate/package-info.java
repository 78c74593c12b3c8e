/** All of Kindred that touches Hibernate's types lies in the packages below this one. */
@NullMarked
package dev.kindred.internal.hibernate;

import org.jspecify.annotations.NullMarked;
