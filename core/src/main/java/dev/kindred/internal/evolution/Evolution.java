package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares a unit's kinds, once their stored entities lie where its classes will look for them. */
public final class Evolution {
    /** The setting that lets a boot move stored entities. */
    public static final String MOVE_DATA = "kindred.move_data";

    private static final String LAYOUT = "layout ";

    private final Datastore datastore;
    private final Map<String, KindModel> kinds;
    private final Map<String, KindSchema> own = new TreeMap<>();
    private Map<String, StoredKind> stored;

    private Evolution(Datastore datastore, Map<String, KindModel> kinds, List<KindSchema> schemas) {
        this.datastore = datastore;
        this.kinds = kinds;
        schemas.forEach(schema -> own.put(schema.kind(), schema));
        this.stored = byName(datastore.kinds());
    }

    static Map<String, StoredKind> byName(List<KindSchema> schemas) {
        Map<String, StoredKind> byName = new TreeMap<>();
        schemas.forEach(schema -> byName.put(schema.kind(), new StoredKind(schema)));
        return byName;
    }

    /** @throws DatastoreException if entities have to be moved first, and {@code mayMove} is false */
    public static void start(
            Datastore datastore, Map<String, KindModel> kinds, List<KindSchema> schemas, boolean mayMove) {
        new Evolution(datastore, kinds, schemas).start(mayMove);
    }

    private void start(boolean mayMove) {
        boolean interrupted = stored.containsKey(Journal.KIND) && Journal.exists(datastore);
        List<String> changes = interrupted
                ? List.of("an earlier move did not finish")
                : differences().needingAMove();
        if (!changes.isEmpty() && !mayMove) {
            throw new DatastoreException(
                    "The stored entities do not lie where these classes would look for them: %s. To move them, stop the application and call Kindred.moveData(url, classes), or start it once with %s=true.%s"
                            .formatted(
                                    String.join("; ", changes),
                                    MOVE_DATA,
                                    interrupted ? "" : " Or restore the mapping, with @Owned or @Unowned if need be."));
        }
        followHiddenProperties();
        own.values().forEach(this::endExpiry);
        if (!changes.isEmpty()) {
            new Move(datastore, kinds, own).run(this::declareAfterMove);
        } else {
            declare(false);
        }
    }

    /** An attribute that has lost its {@code @ExpiresAt} is an ordinary time, and must not have its entity deleted. */
    private void endExpiry(KindSchema schema) {
        StoredKind before = stored.get(schema.kind());
        String property = before == null ? null : before.schema().features().expiresAt();
        if (before != null
                && property != null
                && before.schema().notes().containsKey(Notes.EXPIRES)
                && schema.features().expiresAt() == null
                && before.currentNames(schema).contains(property)) {
            datastore.retract(
                    List.of(KindSchema.of(schema.kind()).expiringAt(property).withNote(Notes.EXPIRES, "")));
            stored = byName(datastore.kinds());
        }
    }

    private void declareAfterMove(long layout) {
        stored = byName(datastore.kinds());
        kinds.keySet()
                .forEach(name -> own.computeIfPresent(
                        name, (unused, schema) -> schema.withNote(KindSchema.KEY_RULE, LAYOUT + layout)));
        declare(true);
    }

    private Differences differences() {
        return new Differences(
                kinds,
                own,
                stored,
                query -> namespaces(datastore).stream()
                        .anyMatch(namespace -> datastore
                                .first(query.inNamespace(namespace).keysOnly())
                                .isPresent()));
    }

    static List<String> namespaces(Datastore datastore) {
        return datastore.list(Query.kind(Metadata.NAMESPACE)).stream()
                .map(namespace -> Objects.requireNonNullElse(namespace.key().name(), ""))
                .toList();
    }

    /** The number in a key rule; 0 for none. */
    static long layoutOf(KindSchema schema) {
        String rule = schema.keyRule();
        return rule == null || !rule.startsWith(LAYOUT) ? 0 : Long.parseLong(rule.substring(LAYOUT.length()));
    }

    /**
     * A one-way collection keeps its link in a property of its elements that is named after it. When it is renamed, or
     * gains or loses its other side, that property is renamed too.
     */
    private void followHiddenProperties() {
        for (KindModel kind : kinds.values()) {
            StoredKind before = stored.get(kind.name());
            Notes.attributes(kind).forEach((name, attribute) -> {
                Notes.Note old = before == null ? null : before.note(name, requireNonNull(own.get(kind.name())));
                ClassModel target = attribute.target();
                List<String> now = Notes.Note.of(attribute).details();
                for (int i = 0;
                        old != null
                                && target != null
                                && old.sort().isRelation()
                                && i < Math.min(now.size(), old.details().size());
                        i++) {
                    followHidden(target.kind().name(), old.details().get(i), now.get(i));
                }
            });
        }
    }

    private void followHidden(String kind, String from, String to) {
        boolean hidden = from.startsWith("$") || to.startsWith("$");
        if (hidden && !from.equals(to) && !from.isEmpty() && !to.isEmpty() && !(from + to).contains(".")) {
            KindSchema schema = requireNonNull(own.get(kind));
            Stream<String> former = schema.formerNames().getOrDefault(to, List.of()).stream();
            own.put(
                    kind,
                    schema.withProperty(
                            to, Stream.concat(former, Stream.of(from)).toArray(String[]::new)));
        }
    }

    private void declare(boolean moved) {
        List<KindSchema> schemas = new ArrayList<>();
        List<KindSchema> filled = new ArrayList<>();
        for (KindModel kind : kinds.values()) {
            KindSchema schema = requireNonNull(own.get(kind.name()));
            StoredKind before = stored.get(kind.name());
            long layout = before == null ? 1 : Math.max(1, layoutOf(before.schema()));
            if (before != null
                    && !moved
                    && !differences().changesOf(kind, before).isEmpty()) {
                // It has no entities, so nothing of the old layout needs keeping.
                datastore.retract(List.of(before.schema()));
                layout++;
            }
            schemas.add(withNotes(
                    kind, moved ? schema : schema.withNote(KindSchema.KEY_RULE, LAYOUT + layout), before, filled));
        }
        datastore.declare(schemas);
        for (KindSchema notes : filled) {
            KindModel kind = requireNonNull(kinds.get(notes.kind()));
            StoredKind before = requireNonNull(stored.get(kind.name()));
            List<String> written = notes.notes().keySet().stream()
                    .filter(name -> before.note(name, requireNonNull(own.get(kind.name()))) != null)
                    .toList();
            for (String namespace : namespaces(datastore)) {
                datastore.rewrite(
                        Query.kind(kind.name()).inNamespace(namespace),
                        entity -> kind.knows(entity) ? filled(entity, kind.classOf(entity), written) : entity);
            }
            datastore.declare(List.of(notes));
        }
    }

    /** @param written the derived properties that were written for themselves until now */
    private static Entity filled(Entity entity, ClassModel type, List<String> written) {
        for (ClassModel.Mirror mirror : type.mirrors()) {
            String name = Attribute.dottedProperty(mirror.path());
            Object held = name != null && written.contains(name)
                    ? Attribute.read(mirror.path(), type.kind(), entity, entity)
                    : null;
            if (held != null && !held.equals(mirror.value().apply(entity))) {
                throw new DatastoreException(
                        "'%s' of %s holds %s, but is now read-only and follows an attribute that does not. Copy the value to that attribute with Datastore.rewrite, or let this one write the column."
                                .formatted(name, entity.key(), held));
            }
        }
        return type.withMirrors(entity);
    }

    /** @param unfilled takes the notes on derived values that stored entities lack */
    private static KindSchema withNotes(
            KindModel kind, KindSchema declared, @Nullable StoredKind before, List<KindSchema> unfilled) {
        Map<String, String> notes = Notes.of(kind);
        Notes.attributes(kind).forEach((name, attribute) -> {
            Notes.Note old = before == null ? null : before.note(name, declared);
            List<String> now = Notes.Note.of(attribute).details();
            // An older version of the application must not make the store forget a newer one's constants.
            if (old != null
                    && old.sort() == Notes.Sort.ORDINALS
                    && !now.isEmpty()
                    && old.details().size() > now.size()
                    && old.details().subList(0, now.size()).equals(now)) {
                notes.remove(name);
            }
        });
        KindSchema later = KindSchema.of(kind.name());
        for (String name : Notes.derived(kind)) {
            String note = Notes.DERIVED + notes.getOrDefault(name, Notes.Sort.VALUE.name());
            if (before != null && !before.derives(name, declared)) {
                notes.remove(name);
                later = later.withNote(name, note);
            } else {
                notes.put(name, note);
            }
        }
        if (declared.features().expiresAt() != null) {
            notes.put(Notes.EXPIRES, "");
        }
        Notes.forTools(kind).forEach((name, note) -> {
            // An empty one only takes back what an earlier mapping said.
            if (!note.isEmpty() || (before != null && before.schema().notes().containsKey(name))) {
                notes.put(name, note);
            }
        });
        if (!later.notes().isEmpty()) {
            unfilled.add(later);
        }
        return declared.withNotes(notes);
    }
}
