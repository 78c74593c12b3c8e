package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.Entity;
import org.jspecify.annotations.Nullable;

/** An element in stored form: its map key or position, its value, and the entity that the value refers to. */
public record StoredElement(
        @Nullable Object key,
        @Nullable Object value,
        @Nullable Entity entity) {}
