/** The subclasses through which Hibernate calls Kindred: its sessions, persisters, listeners and services. They hold no
 * logic of their own, and may extend Hibernate's internal classes. Uses every package but boot. */
@NullMarked
package dev.kindred.internal.hibernate.adapter;

import org.jspecify.annotations.NullMarked;
