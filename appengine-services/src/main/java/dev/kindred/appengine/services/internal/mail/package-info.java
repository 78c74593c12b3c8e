/** Mail through an SMTP server. */
@NullMarked
package dev.kindred.appengine.services.internal.mail;

import org.jspecify.annotations.NullMarked;
