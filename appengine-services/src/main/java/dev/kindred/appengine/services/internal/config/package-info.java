/** The settings, and the application's files in XML or YAML. It uses no other package here. */
@NullMarked
package dev.kindred.appengine.services.internal.config;

import org.jspecify.annotations.NullMarked;
