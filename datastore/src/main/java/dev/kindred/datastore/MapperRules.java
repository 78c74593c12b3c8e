package dev.kindred.datastore;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a mapper such as the JPA provider has {@linkplain KindSchema#notes noted} of its kinds, so that a tool can change
 * entities behind its back as it would itself.
 */
public final class MapperRules {
    /** The note that names the property by which the mapper notices a stale copy, unless it is empty. */
    public static final String VERSION = "__version__";

    /** The note with the largest numeric version, after which comes the smallest of as many bits. */
    public static final String LAST_VERSION = "__last_version__";

    /** A note that is not empty if the mapper works out some property from another, or from the parent. */
    public static final String DERIVES = "__derives__";

    /** A note that is not empty if App Engine's entities have come in since the mapper last looked at their layout. */
    public static final String UNEXAMINED = "__unexamined__";

    /** The note on a kind whose entities the mapper has converted from App Engine's layout to its own. */
    public static final String CONVERTED = "__converted__";

    private final Map<String, Map<String, String>> notes = new HashMap<>();

    private MapperRules(Collection<KindSchema> kinds) {
        for (KindSchema kind : kinds) {
            notes.put(kind.kind(), kind.notes());
        }
    }

    /** The rules in some declarations, such as all of {@link Datastore#kinds}. */
    public static MapperRules of(Collection<KindSchema> kinds) {
        return new MapperRules(kinds);
    }

    private String note(String kind, String name) {
        return notes.getOrDefault(kind, Map.of()).getOrDefault(name, "");
    }

    public boolean hasVersion(String kind) {
        return !note(kind, VERSION).isEmpty();
    }

    /** The replacement with the version after the stored one; or the stored entity, if nothing else differs. */
    public Entity raised(@Nullable Entity stored, Entity replacement) {
        if (stored == null || versionOf(stored) == null) {
            return replacement;
        }
        Entity level = withVersionOf(stored, replacement);
        return level.equals(stored) ? stored : raised(level);
    }

    /** The entity with the version after its own, if it has one. */
    public Entity raised(Entity entity) {
        String kind = entity.key().kind();
        Object version = versionOf(entity);
        String name = note(kind, VERSION);
        return version == null
                ? entity
                : entity.toBuilder()
                        .set(name, after(version, note(kind, LAST_VERSION)), entity.isIndexed(name))
                        .build();
    }

    private @Nullable Object versionOf(Entity entity) {
        String name = note(entity.key().kind(), VERSION);
        return name.isEmpty() ? null : entity.get(name);
    }

    private Entity withVersionOf(Entity source, Entity entity) {
        String name = note(entity.key().kind(), VERSION);
        return name.isEmpty() ? entity : copy(name, source, entity.toBuilder()).build();
    }

    private static Entity.Builder copy(String name, Entity source, Entity.Builder into) {
        return source.has(name) ? into.set(name, source.get(name), source.isIndexed(name)) : into.remove(name);
    }

    private static Object after(Object version, String last) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        if (version instanceof Long number) {
            return number.toString().equals(last) ? ~number : number + 1;
        }
        if (version instanceof Instant time && time.isBefore(now)) {
            return now;
        }
        return version instanceof Temporal time && time.isSupported(ChronoUnit.MILLIS)
                ? time.plus(1, ChronoUnit.MILLIS)
                : version;
    }

    /**
     * {@linkplain Revisions#restore Restores} a revision in the transaction that {@code history} has joined, and returns
     * what the caller must put over it. That has the entity's latest version, which is still to be raised, and its present
     * places in other entities' collections, since those are theirs to change.
     *
     * @param present null if the entity is deleted
     */
    public Entity restore(Revisions history, long number, @Nullable Entity present) {
        Entity latest = present != null
                ? present
                : history.newest(2).stream()
                        .map(Revision::entity)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        Entity past = history.restore(number);
        Entity.Builder mended = (latest == null ? past : withVersionOf(latest, past)).toBuilder();
        if (present != null) {
            places(past, present).forEach(name -> copy(name, present, mended));
        }
        return mended.build();
    }

    /** Of the mapper's own properties, which start with {@code $}, only the class says nothing of other entities. */
    private static Stream<String> places(Entity one, Entity other) {
        return Stream.concat(one.properties().keySet().stream(), other.properties().keySet().stream())
                .filter(name -> name.startsWith("$") && !name.equals(DeleteRule.CLASS_PROPERTY));
    }

    /** Whether only the mapper can finish a {@link #restore}, since it derives properties from what differs. */
    public boolean mustDerive(Entity revision, Entity restored) {
        return !note(revision.key().kind(), DERIVES).isEmpty()
                && (!revision.key().equals(restored.key())
                        || places(revision, restored)
                                .anyMatch(name -> !Objects.equals(revision.get(name), restored.get(name))));
    }
}
