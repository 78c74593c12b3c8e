/**
 * What a mapping must not do, and what its annotations mean. The annotation processor applies these rules to source
 * code and the provider to classes at boot, so they use only the JDK and {@code dev.kindred.internal.ownership}. Each rule
 * hands its message, which says the way out, to the caller's {@code refuse}.
 */
@NullMarked
package dev.kindred.internal.rules;

import org.jspecify.annotations.NullMarked;
