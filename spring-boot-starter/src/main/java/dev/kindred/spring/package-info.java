/** Spring Boot's auto-configuration for Kindred. Uses the provider's public API alone. */
@NullMarked
package dev.kindred.spring;

import org.jspecify.annotations.NullMarked;
