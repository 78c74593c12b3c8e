/** App Engine's query language, as queries of the native API. Uses only that API. */
@NullMarked
package dev.kindred.cli.internal.gql;

import org.jspecify.annotations.NullMarked;
