/** Task queues and cron jobs, kept in the store and run by requests to the application. */
@NullMarked
package dev.kindred.appengine.services.internal.queue;

import org.jspecify.annotations.NullMarked;
