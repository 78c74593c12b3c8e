package dev.kindred.datastore.internal.query;

import org.jspecify.annotations.Nullable;

/**
 * A row that proposes an entity.
 *
 * @param position where the row puts the entity, with long values cut
 * @param head the entity's stored form, if the row is the entity itself
 * @param weight of the word, if the row is a posting; else 0
 */
record Entry(Position position, byte[] path, byte @Nullable [] head, int weight) {}
