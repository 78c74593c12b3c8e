package dev.kindred.internal.fragment;

import java.util.List;
import java.util.Map;

/**
 * A piece of SQL, and what its names mean.
 *
 * @param origin the annotation and where it stands, for messages
 * @param sql it has {@code ?1} for the first of the parameters
 * @param columns by their names in lower case
 */
public record FragmentText(String origin, String sql, Map<String, Operand> columns, List<Operand> parameters) {}
