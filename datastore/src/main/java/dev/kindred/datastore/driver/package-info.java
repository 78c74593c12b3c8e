/** The JDBC driver, through which reporting tools and database browsers read a store. */
@NullMarked
package dev.kindred.datastore.driver;

import org.jspecify.annotations.NullMarked;
