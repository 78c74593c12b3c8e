/** What the console's templates show. Public for them alone. */
@NullMarked
package dev.kindred.cli.internal.view;

import org.jspecify.annotations.NullMarked;
