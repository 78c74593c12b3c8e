package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.internal.ids.IdAllocator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Loads another datastore's entities as they are, with their ids. Each is given twice, in the same order: first all are
 * checked, and then all are stored. A position is any positive number that tells where an entity came from.
 */
public final class ForeignLoad {
    private final Datastore datastore;
    private final BulkLoad.Options options;
    private final LongFunction<String> places;
    private final Catalog before;
    private final BatchLoader trial;
    private final BatchLoader batches;

    private final Set<String> kinds = new HashSet<>();

    /** How far each kind's counter must be moved. */
    private final Map<String, Long> counts = new HashMap<>();

    /** {@code places} describes a position for a message. */
    public ForeignLoad(Datastore datastore, BulkLoad.Options options, LongFunction<String> places) {
        this.datastore = datastore;
        this.options = options;
        this.places = places;
        this.before = Engine.catalogsOf(datastore).refresh();
        this.trial = BatchLoader.verbatim(
                        datastore, options, options.dryRun() ? BatchLoader.Depth.CHECK : BatchLoader.Depth.COMPARE)
                .allowingRepeats();
        this.batches = BatchLoader.verbatim(datastore, options, BatchLoader.Depth.STORE)
                .allowingRepeats();
    }

    public void check(dev.kindred.datastore.Entity entity, long position) {
        kinds.add(entity.key().kind());
        noteIds(entity.key());
        noteIds(entity);
        KindInfo kind = before.kind(entity.key().kind());
        if (!options.dryRun() && (kind == null || !kind.populated())) {
            return;
        }
        try {
            trial.add(entity, position);
        } catch (BulkLoad.Failure e) {
            throw placed(e);
        }
    }

    /** An id is in use as long as a key has it, even if its entity is gone. */
    private void noteIds(@Nullable Object value) {
        if (value instanceof Key key) {
            long count = IdAllocator.countThatGives(key.id());
            if (count > 0) {
                counts.merge(key.kind(), count, Math::max);
            }
            noteIds(key.parent());
        } else if (value instanceof Tagged tagged) {
            noteIds(tagged.value());
        } else if (value instanceof PropertyContainer container) {
            container.properties().values().forEach(this::noteIds);
        } else if (value instanceof List<?> elements) {
            elements.forEach(this::noteIds);
        }
    }

    /** In a dry run, says what storing would do. Otherwise it reserves the ids. */
    public BulkLoad.Report finishChecking() {
        BulkLoad.Report expected = finish(trial);
        if (!options.dryRun()) {
            counts.forEach(datastore::allocateIdsThrough);
            kinds.forEach(kind -> ForeignWrites.announce(datastore, kind));
        }
        return expected;
    }

    public void store(dev.kindred.datastore.Entity entity, long position) {
        try {
            batches.add(entity, position);
        } catch (BulkLoad.Failure e) {
            throw placed(e);
        }
    }

    public BulkLoad.Report finishStoring() {
        return finish(batches);
    }

    private BulkLoad.Report finish(BatchLoader loader) {
        try {
            return loader.finish();
        } catch (BulkLoad.Failure e) {
            throw placed(e);
        }
    }

    private DatastoreException placed(BulkLoad.Failure failure) {
        Throwable cause = Objects.requireNonNull(failure.getCause());
        return new DatastoreException(
                (failure.line() == 0 ? "" : places.apply(failure.line()) + ": ")
                        + cause.getMessage()
                        + (failure.lastLine() == 0 && !(cause instanceof UnknownOutcomeException)
                                ? " Nothing was stored."
                                : " A part is stored; run the import again to finish."),
                cause);
    }
}
