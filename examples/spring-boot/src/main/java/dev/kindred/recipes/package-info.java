/** A Spring Boot service. Nothing in its code names Kindred: the starter in its POM is all that it takes. */
@NullMarked
package dev.kindred.recipes;

import org.jspecify.annotations.NullMarked;
