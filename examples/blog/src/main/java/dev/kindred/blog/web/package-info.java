/** The blog's routes and forms. Its templates are in {@code src/main/jte}. */
@NullMarked
package dev.kindred.blog.web;

import org.jspecify.annotations.NullMarked;
