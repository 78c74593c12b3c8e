package dev.kindred.datastore;

import org.jspecify.annotations.Nullable;

/** App Engine's user value. Users sort by address, then domain; their ids play no part in filters. */
public record User(
        String email,
        String authDomain,
        @Nullable String userId,
        @Nullable String federatedIdentity) {}
