package dev.kindred.internal.hibernate.query.compile;

import java.util.List;
import java.util.Set;

/**
 * What any statement needs to run.
 *
 * @param width the slots in a row
 * @param querySpaces Hibernate's names for what it reads
 */
public record StatementLayout(int width, List<ParameterUse> parameters, Set<String> querySpaces) {}
