package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.Attribute;
import java.util.List;

/**
 * A fetched collection that the query filters or sorts, so that it holds the joined elements rather than all.
 *
 * @param owner the output with the entity that has the collection
 * @param element the output with one element
 * @param nested what is fetched with the elements
 */
public record Fill(int owner, Attribute attribute, int element, List<Fetch> nested) {}
