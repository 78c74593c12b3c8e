package dev.kindred.internal.hibernate.query.compile;

import java.util.List;

/**
 * An attribute that a fetch join loads with its entity.
 *
 * @param nested what is fetched with the attribute's values
 */
public record Fetch(String attribute, List<Fetch> nested) {}
