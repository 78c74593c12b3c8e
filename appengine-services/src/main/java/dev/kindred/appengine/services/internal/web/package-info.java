/** What App Engine's front end does before a request reaches the application, for both servlet APIs. */
@NullMarked
package dev.kindred.appengine.services.internal.web;

import org.jspecify.annotations.NullMarked;
