/** The blog's entities and what is done with them. Knows nothing of the web. */
@NullMarked
package dev.kindred.blog.domain;

import org.jspecify.annotations.NullMarked;
