/** What the console's templates show. Public for them alone. Uses the admin and GQL packages. */
@NullMarked
package dev.kindred.cli.internal.view;

import org.jspecify.annotations.NullMarked;
