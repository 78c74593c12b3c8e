package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.internal.codec.Digests;
import dev.kindred.datastore.internal.codec.KeyPaths;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The revisions of one entity, as ordinary entities. They are roots, so that they outlive its subtree and stay out of its
 * queries by ancestor, and their keys sort newest first.
 */
public final class RevisionEntities {
    /** The property that says when a revision expires. */
    public static final String EXPIRES = "expires";

    /** Above the number of any revision. */
    public static final long NO_NUMBER = 999_999_999_999L;

    private static final String KIND_PREFIX = "_Revision_";
    private static final int HASH_BYTES = 16;

    private final Key subject;
    private final String namePrefix;

    /** @param subject the entity's {@linkplain Catalog#identityOf identity} */
    public RevisionEntities(Key subject) {
        this.subject = subject;
        this.namePrefix = HexFormat.of().formatHex(Digests.sha256(KeyPaths.encode(subject)), 0, HASH_BYTES) + "-";
    }

    public static String kindFor(String kind) {
        return KIND_PREFIX + kind;
    }

    public static boolean isRevisionKind(String kind) {
        return kind.startsWith(KIND_PREFIX);
    }

    /** The key of a revision. Those of 0 and {@link #NO_NUMBER} lie just after and just before all others. */
    public Key key(long number) {
        String countdown = Long.toString(NO_NUMBER - Math.max(0, Math.min(NO_NUMBER, number)));
        String padding = "0".repeat(Long.toString(NO_NUMBER).length() - countdown.length());
        return Key.of(kindFor(subject.kind()), namePrefix + padding + countdown).inNamespace(subject.namespace());
    }

    public Entity entityOf(Revision revision) {
        Entity entity = revision.entity();
        return Entity.builder(key(revision.number()))
                .setUnindexed("number", revision.number())
                .setUnindexed("time", revision.time())
                .setUnindexed("key", entity == null ? subject : entity.key())
                .setUnindexed(
                        "entity",
                        entity == null
                                ? null
                                : copy(entity, EmbeddedEntity.builder()).build())
                .build();
    }

    /** Says that the entity's present state has been erased from its history, and must not be recorded again. */
    public Entity erasure(Instant time) {
        return entityOf(new Revision(0, time, null));
    }

    public static Revision revisionIn(Entity stored) {
        EmbeddedEntity properties = stored.getEmbedded("entity");
        return new Revision(
                stored.require("number", Long.class),
                stored.require("time", Instant.class),
                properties == null
                        ? null
                        : copy(properties, Entity.builder(stored.require("key", Key.class)))
                                .build());
    }

    /** See {@link Revision#following}. */
    public static Optional<Entity> following(Entity stored, UnaryOperator<Entity> move, UnaryOperator<Key> identity) {
        if (!isRevisionKind(stored.key().kind())) {
            return Optional.empty();
        }
        Revision old = revisionIn(stored);
        Entity moved = move.apply(
                old.entity() != null
                        ? old.entity()
                        : Entity.builder(stored.require("key", Key.class)).build());
        Entity next = new RevisionEntities(identity.apply(moved.key()))
                .entityOf(new Revision(old.number(), old.time(), old.isDeletion() ? null : moved));
        return Optional.of(stored.has(EXPIRES) ? next.with(EXPIRES, stored.get(EXPIRES)) : next);
    }

    private static <B extends PropertyContainer.Builder<B>> B copy(PropertyContainer from, B into) {
        from.properties().forEach((name, value) -> into.set(name, value, from.isIndexed(name)));
        return into;
    }
}
