package dev.kindred.blog.domain;

import dev.kindred.annotations.Unindexed;
import jakarta.persistence.Embeddable;
import org.jspecify.annotations.Nullable;

/** Stored inside the entry or comment, and queried by path: {@code e.author.name}. */
@Embeddable
public record Author(String name, @Unindexed @Nullable String website) {}
