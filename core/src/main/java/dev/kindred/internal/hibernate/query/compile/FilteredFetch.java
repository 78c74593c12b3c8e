package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.Attribute;

/**
 * A fetched collection that the query filters or sorts, so that it holds the joined elements rather than all.
 *
 * @param owner the output with the entity that has the collection
 * @param element the output with one element's position in its owner or, if the elements keep the link, its entity
 */
public record FilteredFetch(int owner, Attribute attribute, int element) {}
