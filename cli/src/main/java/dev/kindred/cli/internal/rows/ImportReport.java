package dev.kindred.cli.internal.rows;

import java.util.List;

/**
 * What an import did, or in a dry run would do.
 *
 * @param unchanged the entities that the store held already
 * @param notes how the file was understood
 */
public record ImportReport(long stored, long unchanged, List<String> notes) {}
