package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableMapping;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Declares a unit's kinds, once their stored entities lie where its classes will look for them. It compares the classes
 * with what other versions left in the catalog. A rename is followed there, and nothing is rewritten. A
 * {@linkplain LayoutChanges change of layout} takes a {@link Move}. Whatever else would hide data is refused, all in one
 * message, and before the store has been touched.
 */
public final class Evolution {
    /** The setting that lets a boot move stored entities. */
    public static final String MOVE_DATA = "kindred.move_data";

    private final Datastore datastore;
    private final StoredData data;
    private final Map<String, KindModel> kinds;
    private final List<TableMapping> tables;
    private final Map<String, KindSchema> own = new TreeMap<>();
    private final Map<String, AttributeRenames> renames = new TreeMap<>();
    private final AppEngineConversion conversion;
    private Map<String, StoredKind> stored;

    private Evolution(Datastore datastore, Map<String, KindModel> kinds, List<KindSchema> schemas) {
        this.datastore = datastore;
        this.data = new StoredData(datastore);
        this.kinds = kinds;
        this.tables = kinds.values().stream()
                .flatMap(kind -> kind.classes().stream())
                .map(ClassModel::table)
                .toList();
        schemas.forEach(schema -> own.put(schema.kind(), schema));
        this.stored = StoredKind.allIn(datastore);
        this.conversion = new AppEngineConversion(data, kinds.values(), stored);
    }

    /**
     * @param kinds whose classes have the names that {@link ClassRenames#find} gave
     * @throws DatastoreException if data would be hidden, or if it has to be moved first and {@code mayMove} is false
     */
    public static void start(
            Datastore datastore, Map<String, KindModel> kinds, List<KindSchema> schemas, boolean mayMove) {
        new Evolution(datastore, kinds, schemas).start(mayMove);
    }

    private void start(boolean mayMove) {
        kinds.values().forEach(this::followRenames);
        kinds.values().forEach(this::followHiddenProperties);
        LayoutChanges layout = new LayoutChanges(kinds, own, renames, stored, data);
        boolean interrupted = stored.containsKey(MoveCheckpoint.KIND) && MoveCheckpoint.exists(datastore);
        List<String> changes = interrupted ? List.of("an earlier move did not finish") : layout.needingAMove();
        Set<String> refusals = new LinkedHashSet<>();
        if (!interrupted) {
            refusals.addAll(new ClassRenames(tables, stored, data).refusals());
            new UnrecordedRenames(kinds, tables, renames, stored, data, refusals).addRefusals();
            new HiddenValues(kinds, tables, renames, stored, data, refusals).addRefusals();
            refusals.addAll(layout.refusals());
            refusals.addAll(conversion.refusals());
        }
        List<String> unconverted = interrupted ? List.of() : conversion.changes();
        if (!unconverted.isEmpty() && !mayMove) {
            refusals.add(
                    "These classes would misread the stored entities: %s. To convert them, stop all code that uses those kinds through the bridge, and call Kindred.moveData(url, classes) or start once with %s=true."
                            .formatted(String.join("; ", unconverted), MOVE_DATA));
        }
        if (!changes.isEmpty() && !mayMove) {
            refusals.add(
                    "The stored entities do not lie where these classes would look for them: %s. To move them, stop the application and call Kindred.moveData(url, classes), or start it once with %s=true.%s"
                            .formatted(
                                    String.join("; ", changes),
                                    MOVE_DATA,
                                    interrupted ? "" : " Or restore the mapping, with @Owned or @Unowned if need be."));
        }
        if (!refusals.isEmpty()) {
            throw new DatastoreException(String.join("\n", refusals));
        }
        if (!unconverted.isEmpty()) {
            conversion.run();
        }
        own.values().forEach(this::endExpiry);
        if (changes.isEmpty()) {
            declare(kind -> generationInPlace(kind, layout));
        } else {
            new Move(datastore, kinds, own).run(generation -> {
                stored = StoredKind.allIn(datastore);
                declare(kind -> generation);
            });
        }
    }

    private void followRenames(KindModel kind) {
        StoredKind before = stored.get(kind.name());
        if (before != null) {
            AttributeRenames found = new AttributeRenames(kind, requireNonNull(own.get(kind.name())), before);
            renames.put(kind.name(), found);
            own.put(kind.name(), found.schema());
        }
    }

    /**
     * A one-way collection keeps its link in a property of its elements that is named after it. When it is renamed, or
     * gains or loses its other side, that property is renamed too, even where its column is.
     */
    private void followHiddenProperties(KindModel kind) {
        StoredKind before = stored.get(kind.name());
        AttributePaths.attributes(kind).forEach((name, attribute) -> {
            AttributeLayout old = before == null ? null : before.layoutOf(name, requireNonNull(own.get(kind.name())));
            ClassModel target = attribute.target();
            List<String> now = AttributeLayout.of(attribute).details();
            if (old != null && target != null && old.storage().isRelation()) {
                for (int i = 0; i < Math.min(now.size(), old.details().size()); i++) {
                    followHidden(target.kind(), old.details().get(i), now.get(i));
                }
            }
        });
    }

    private void followHidden(KindModel kind, String from, String to) {
        boolean hidden = from.startsWith("$") || to.startsWith("$");
        if (!hidden || from.equals(to) || from.isEmpty() || to.isEmpty() || (from + to).contains(".")) {
            return;
        }
        AttributeRenames found = renames.get(kind.name());
        if (found == null || !(found.knowsSourceOf(to) || found.moves(from))) {
            own.put(kind.name(), AttributePaths.withFormerName(requireNonNull(own.get(kind.name())), to, from));
            followRenames(kind);
        }
    }

    /** An attribute that has lost its {@code @ExpiresAt} is an ordinary time, and must not have its entity deleted. */
    private void endExpiry(KindSchema schema) {
        StoredKind before = stored.get(schema.kind());
        String property = before == null ? null : before.schema().features().expiresAt();
        if (before != null
                && property != null
                && before.schema().notes().containsKey(KindMetadata.EXPIRES)
                && schema.features().expiresAt() == null
                && before.currentNames(schema).contains(property)) {
            datastore.retract(
                    List.of(KindSchema.of(schema.kind()).expiringAt(property).withNote(KindMetadata.EXPIRES, "")));
            stored = StoredKind.allIn(datastore);
        }
    }

    /** A kind whose layout changes without a move has no entities, so nothing of the old layout needs keeping. */
    private long generationInPlace(KindModel kind, LayoutChanges layout) {
        StoredKind before = stored.get(kind.name());
        long generation = before == null ? 1 : Math.max(1, KindMetadata.generationOf(before.schema()));
        if (before == null || layout.changesOf(kind).isEmpty()) {
            return generation;
        }
        datastore.retract(List.of(before.schema()));
        return generation + 1;
    }

    private void declare(ToLongFunction<KindModel> generations) {
        List<KindSchema> schemas = new ArrayList<>();
        List<KindSchema> unfilled = new ArrayList<>();
        for (KindModel kind : kinds.values()) {
            KindSchema schema =
                    KindMetadata.inGeneration(requireNonNull(own.get(kind.name())), generations.applyAsLong(kind));
            schemas.add(KindMetadata.addTo(kind, conversion.finished(kind, schema), stored.get(kind.name()), unfilled)
                    .withNotes(RelationalNames.notesOn(kind)));
        }
        datastore.declare(schemas);
        for (KindSchema notes : unfilled) {
            StoredKind before = requireNonNull(stored.get(notes.kind()));
            List<String> written = notes.notes().keySet().stream()
                    .filter(name -> before.layoutOf(name, requireNonNull(own.get(notes.kind()))) != null)
                    .toList();
            Backfill.run(data, requireNonNull(kinds.get(notes.kind())), written);
            datastore.declare(List.of(notes));
        }
    }
}
