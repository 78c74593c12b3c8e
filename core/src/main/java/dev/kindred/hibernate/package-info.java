/** All of Kindred that touches Hibernate's types lies in the packages below this one. */
@NullMarked
package dev.kindred.hibernate;

import org.jspecify.annotations.NullMarked;
