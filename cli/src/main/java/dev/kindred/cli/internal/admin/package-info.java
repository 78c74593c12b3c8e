/**
 * What the command line and the remote API can do to a store, once on a datastore and once over HTTP, and how values are
 * shown to people. Uses the queries and the import.
 */
@NullMarked
package dev.kindred.cli.internal.admin;

import org.jspecify.annotations.NullMarked;
