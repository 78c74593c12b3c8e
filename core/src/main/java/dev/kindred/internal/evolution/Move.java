package dev.kindred.internal.evolution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.KindSchema.Part;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Moves stored entities to where a unit's classes look for them. Each that changes is first copied in its new form, so a
 * fault in the data shows before anything is lost. Then the originals go, and the copies take their places. Every phase
 * can be run again from its start.
 */
final class Move {
    private static final System.Logger LOG = System.getLogger(Move.class.getName());
    private static final String COPIES = "_Moved";

    private static final int LARGEST_PAGE = 200;

    private final Datastore datastore;
    private final Map<String, KindModel> kinds;
    private final Map<String, KindSchema> own;
    private final MoveCheckpoint checkpoint;

    Move(Datastore datastore, Map<String, KindModel> kinds, Map<String, KindSchema> own) {
        this.datastore = datastore;
        this.kinds = kinds;
        this.own = own;
        String goal = kinds.values().stream()
                .map(kind -> kind + " " + kind.ownerKind() + " " + KindMetadata.layoutOf(kind))
                .collect(joining());
        this.checkpoint = MoveCheckpoint.claim(
                datastore, UUID.nameUUIDFromBytes(goal.getBytes(UTF_8)).toString());
    }

    /** @param declare declares the unit's kinds, in that generation of their layout */
    void run(LongConsumer declare) {
        if (checkpoint.phase() == MoveCheckpoint.Phase.COPYING) {
            copyOrGiveUp();
            checkpoint.enter(MoveCheckpoint.Phase.DELETING);
        }
        if (checkpoint.phase() == MoveCheckpoint.Phase.DELETING) {
            retractConstraints();
            inSteps(
                    Query.kind(COPIES),
                    (copies, transaction) -> transaction.deleteWithoutCascade(copies.stream()
                            .map(copy -> copy.require("from", Key.class))
                            .toList()));
            relocate();
            checkpoint.enter(MoveCheckpoint.Phase.WRITING);
        }
        if (checkpoint.phase() == MoveCheckpoint.Phase.WRITING) {
            inSteps(
                    Query.kind(COPIES),
                    (copies, transaction) -> transaction.putAll(
                            copies.stream().map(Move::restored).toList()));
            checkpoint.enter(MoveCheckpoint.Phase.CLEANING);
        }
        deleteCopies();
        redeclare();
        declare.accept(1
                + checkpoint.before().stream()
                        .mapToLong(KindMetadata::generationOf)
                        .max()
                        .orElse(1));
        checkpoint.close();
    }

    private void copyOrGiveUp() {
        datastore.declare(checkpoint.before().stream()
                .filter(kind -> kind.keyRule() != null)
                .map(kind -> fenced(KindSchema.of(kind.kind())))
                .toList());
        deleteCopies();
        // What has expired but is still stored has to move too.
        datastore.retract(checkpoint.before().stream()
                .filter(kind -> kind.features().expiresAt() != null)
                .map(kind -> KindSchema.of(kind.kind())
                        .expiringAt(requireNonNull(kind.features().expiresAt())))
                .toList());
        try {
            // Entities and notes then come under this unit's names.
            datastore.declare(own.values().stream()
                    .map(kind -> kind.only(Part.NAMES, Part.DEFAULTS, Part.REFERENCES, Part.ON_DEMAND))
                    .toList());
            copy(new Relocation(datastore, kinds, own, StoredKind.allIn(datastore)));
        } catch (PersistenceException | IllegalArgumentException e) {
            deleteCopies();

            datastore.declare(checkpoint.before());
            checkpoint.close();
            throw new DatastoreException("The data cannot be moved, and is as it was: " + e.getMessage(), e);
        }
    }

    private void copy(Relocation relocation) {
        for (String namespace : new StoredData(datastore).namespaces()) {
            for (KindSchema kind : checkpoint.before()) {
                if (!kind.kind().equals(COPIES) && !kind.kind().equals(MoveCheckpoint.KIND)) {
                    inSteps(Query.kind(kind.kind()).inNamespace(namespace), entities -> {
                        List<Entity> copies = new ArrayList<>();
                        for (Entity entity : entities) {
                            Entity moved = relocation.of(entity);
                            if (!moved.equals(entity) || isRelocated(kind)) {
                                copies.add(copyOf(entity.key(), moved, relocation.identityOf(moved.key())));
                            }
                        }
                        return copies.isEmpty() ? null : transaction -> keep(copies, transaction);
                    });
                }
            }
        }
        inSteps(Query.kind(COPIES), copies -> {
            checkPlacesAreFree(copies, relocation);
            return null;
        });
    }

    /** An entity that stays as it is has no copy, so nothing else would notice that one lands on it. */
    private void checkPlacesAreFree(List<Entity> copies, Relocation relocation) {
        Map<Key, Key> places = relocation.occupantsOf(
                copies.stream().map(copy -> copy.require("to", Key.class)).toList());
        Map<Key, Key> arrivals = new LinkedHashMap<>();
        for (Entity copy : copies) {
            Key from = copy.require("from", Key.class);
            Key place = places.get(copy.require("to", Key.class));
            if (place != null && !place.equals(from)) {
                arrivals.put(place, from);
            }
        }
        datastore.getAll(arrivals.keySet()).forEach((place, occupant) -> {
            if (relocation.of(occupant).key().equals(place)) {
                throw clash(requireNonNull(arrivals.get(place)), place, place);
            }
        });
    }

    /** Whatever the catalog keeps for the kinds that move would be in the way, and so would all references and owners. */
    private void retractConstraints() {
        Set<String> moving = new HashSet<>();
        inSteps(Query.kind(COPIES), copies -> {
            copies.forEach(copy -> {
                moving.add(copy.require("from", Key.class).kind());
                moving.add(copy.require("to", Key.class).kind());
            });
            return null;
        });
        datastore.retract(datastore.kinds().stream()
                .map(kind -> moving.contains(kind.kind())
                        ? kind.without(Part.LOCATED, Part.NOTES, Part.NAMES, Part.ON_DEMAND)
                        : kind.only(Part.OWNERS, Part.REFERENCES))
                .toList());
    }

    private boolean isRelocated(KindSchema before) {
        KindModel kind = kinds.get(before.kind());
        return kind != null && kind.isLocated() != before.located();
    }

    /** The catalog lets a kind's ids become unique across parents, or stop being so, only while it is empty. */
    private void relocate() {
        for (KindSchema kind : datastore.kinds()) {
            if (isRelocated(kind) && kind.located()) {
                datastore.retract(List.of(KindSchema.of(kind.kind()).locatedById()));
            }
        }
        datastore.declare(kinds.values().stream()
                .filter(KindModel::isLocated)
                .map(kind -> KindSchema.of(kind.name()).locatedById())
                .toList());
    }

    /** A copy is named after where it will lie, so that two entities cannot take one place unnoticed. */
    private static Entity copyOf(Key from, Entity moved, Key identity) {
        EmbeddedEntity.Builder body = EmbeddedEntity.builder();
        moved.properties().forEach((name, value) -> body.set(name, value, moved.isIndexed(name)));
        return Entity.builder(Key.of(
                        COPIES,
                        UUID.nameUUIDFromBytes(identity.toWebSafe().getBytes(UTF_8))
                                .toString()))
                .setUnindexed("from", from)
                .setUnindexed("to", moved.key())
                .setUnindexed("body", body.build())
                .build();
    }

    private static Entity restored(Entity copy) {
        EmbeddedEntity body = copy.require("body", EmbeddedEntity.class);
        Entity.Builder entity = Entity.builder(copy.require("to", Key.class));
        body.properties().forEach((name, value) -> entity.set(name, value, body.isIndexed(name)));
        return entity.build();
    }

    private static void keep(List<Entity> copies, Transaction transaction) {
        Map<Key, Entity> taken = new HashMap<>(
                transaction.getAll(copies.stream().map(Entity::key).toList()));
        for (Entity copy : copies) {
            Entity other = taken.put(copy.key(), copy);
            if (other != null && !other.require("from", Key.class).equals(copy.getKey("from"))) {
                throw clash(
                        other.require("from", Key.class),
                        copy.require("from", Key.class),
                        copy.require("to", Key.class));
            }
        }
        transaction.putAll(copies);
    }

    private static PersistenceException clash(Key one, Key other, Key place) {
        return new PersistenceException(
                "%s and %s would both have the id of %s. Give one of them another id.".formatted(one, other, place));
    }

    private void deleteCopies() {
        inSteps(
                Query.kind(COPIES).keysOnly(),
                (copies, transaction) -> transaction.deleteWithoutCascade(
                        copies.stream().map(Entity::key).toList()));
    }

    /** Any process that runs on the old layout stops at this. */
    private static KindSchema fenced(KindSchema kind) {
        return kind.withNote(KindSchema.KEY_RULE, "moved");
    }

    /** The unit declares its own owners and constraints next, and the notes on the old layout no longer hold. */
    private void redeclare() {
        datastore.retract(datastore.kinds().stream()
                .filter(kind -> classNamed(kind.kind()).isPresent())
                .map(Move::notesOnLayout)
                .toList());
        datastore.declare(checkpoint.before().stream()
                .map(kind -> classNamed(kind.kind()).isEmpty()
                        ? followingKinds(kind)
                        : fenced(kind.withoutIndexes(Index::unique)
                                .without(Part.OWNERS, Part.LOCATED, Part.REFERENCES, Part.NOTES, Part.NAMES)))
                .toList());
    }

    /** The classes' tables stay, since a move that is resumed has to find renamed classes by them. */
    private static KindSchema notesOnLayout(KindSchema kind) {
        Map<String, String> notes = new HashMap<>(kind.notes());
        notes.keySet().removeIf(RelationalNames::isOnTable);
        return KindSchema.of(kind.kind()).withNotes(notes);
    }

    /** Another program's kind, whose owners and targets may have gone to other kinds. */
    private KindSchema followingKinds(KindSchema before) {
        UnaryOperator<String> now =
                name -> classNamed(name).map(type -> type.kind().name()).orElse(name);
        KindSchema schema = before;
        for (String owner : before.owners()) {
            schema = schema.ownedBy(now.apply(owner));
        }
        for (Map.Entry<String, String> reference : before.references().entrySet()) {
            schema = schema.withReference(reference.getKey(), now.apply(reference.getValue()));
        }
        return schema;
    }

    private Optional<ClassModel> classNamed(String name) {
        return kinds.values().stream()
                .flatMap(kind -> kind.classes().stream())
                .filter(type -> type.names().contains(name))
                .findAny();
    }

    private void inSteps(Query query, BiConsumer<List<Entity>, Transaction> work) {
        inSteps(query, page -> transaction -> work.accept(page, transaction));
    }

    /** @param plan gives the writes for a page of the query's results, or null for none */
    private void inSteps(Query query, Function<List<Entity>, @Nullable Consumer<Transaction>> plan) {
        // The checkpoint and the owners need a few groups too.
        int most = Math.min(LARGEST_PAGE, datastore.settings().mode().groupsPerTransaction() - 5);
        long done = 0;
        Cursor cursor = null;
        for (boolean more = true; more; ) {
            List<Entity> page = new ArrayList<>();
            try (Results results = datastore.run(query.startAt(cursor).expecting(most))) {
                for (long bytes = 0; page.size() < most && bytes < 4 << 20 && results.hasNext(); ) {
                    page.add(results.next());
                    bytes += page.get(page.size() - 1).size();
                }
                cursor = results.cursor();
                more = results.hasNext();
            }
            Consumer<Transaction> writes = page.isEmpty() ? null : plan.apply(page);
            if (writes != null) {
                checkpoint.step(writes);
            }
            if ((done + page.size()) / 100_000 > done / 100_000) {
                LOG.log(
                        System.Logger.Level.INFO,
                        "Moving data, {0}: {1} entities of {2}",
                        checkpoint.phase(),
                        done + page.size(),
                        query.kind());
            }
            done += page.size();
        }
    }
}
