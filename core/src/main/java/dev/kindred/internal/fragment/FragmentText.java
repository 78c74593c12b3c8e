package dev.kindred.internal.fragment;

import java.util.List;
import java.util.Map;

/**
 * A piece of SQL, and what its names mean.
 *
 * @param origin the annotation and where it stands, for messages
 * @param sql it has {@code ?1} for the first of the parameters
 * @param columns by their names in lower case
 * @param optional whether the application may never use it, so that only its use fails if it cannot run
 */
public record FragmentText(
        String origin, String sql, Map<String, Operand> columns, List<Operand> parameters, boolean optional) {
    public FragmentText(String origin, String sql, Map<String, Operand> columns) {
        this(origin, sql, columns, List.of(), false);
    }
}
