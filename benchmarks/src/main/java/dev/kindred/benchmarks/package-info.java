/** JMH benchmarks of Kindred against Hibernate on ordinary tables. Uses only the standard API and JMH. */
@NullMarked
package dev.kindred.benchmarks;

import org.jspecify.annotations.NullMarked;
