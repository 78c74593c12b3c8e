package dev.kindred.console;

import static dev.kindred.console.Views.field;
import static dev.kindred.console.Views.number;

import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.view.Field;
import dev.kindred.cli.internal.view.Links;
import dev.kindred.cli.internal.view.Nested;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.engine.Inventory;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The form that changes or creates an entity. One that is refused comes back with all that was typed. */
final class Editor {
    private static final int BLANK_FIELDS = 2;
    private static final int LISTED_CHANGES = 10;
    private static final int PROPOSED_FIELDS = 40;

    private final Datastore datastore;
    private final Views views;

    Editor(Datastore datastore, Views views) {
        this.datastore = datastore;
        this.views = views;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/edit", this::open);
        routes.post("/edit", this::save);
    }

    private void open(Context request) {
        Key key = EntityPages.key(request);
        List<Field> fields = new ArrayList<>();
        long version = 0;
        if (key.isComplete()) {
            Entity entity = datastore.get(key).orElseThrow(() -> new NotFoundResponse("There is no " + key + "."));
            entity.properties().forEach((name, value) -> fields.add(Field.of(name, value, entity.isIndexed(name))));
            version = entity.version();
        } else {
            Inventory.properties(datastore, key.kind()).stream()
                    .filter(property -> !property.name().contains("."))
                    .limit(PROPOSED_FIELDS)
                    .map(Editor::proposed)
                    .forEach(fields::add);
        }
        fields.addAll(Collections.nCopies(BLANK_FIELDS, Field.blank("", ScalarType.STRING.label(), true)));
        views.show(
                request,
                key.namespace(),
                "edit",
                Map.of("key", key, "keyText", KeyText.format(key), "version", version, "fields", fields));
    }

    private static Field proposed(Inventory.Property property) {
        boolean scalar = property.types().size() == 1 && !property.multiple();
        return Field.blank(
                property.name(),
                scalar ? property.types().iterator().next().label() : Field.JSON,
                !property.unindexed());
    }

    private void save(Context request) {
        Key key = EntityPages.key(request);
        long version = number(field(request, "version"));
        List<Field> fields = new ArrayList<>();
        for (int i = 0; request.formParam("type" + i) != null; i++) {
            fields.add(read(request, i));
        }
        String approved = field(request, "retyped");
        try {
            views.receipts.changeOnce(
                    request,
                    () -> Links.to(
                            "/entity",
                            key.isComplete()
                                    ? update(key, version, fields, approved)
                                    : datastore.insert(apply(
                                            fields,
                                            Entity.builder(KeyText.parse(field(request, "newKey")))
                                                    .build(),
                                            approved))));
        } catch (IllegalArgumentException | DatastoreException e) {
            Map<String, Object> page = new HashMap<>(
                    Map.of("key", key, "keyText", field(request, "newKey"), "version", version, "fields", fields));
            page.put("problem", String.valueOf(e.getMessage()));
            if (e instanceof ChangedTypesException changed) {
                page.put("retyped", changed.changes);
            }
            views.show(request.status(Failures.statusOf(e)), key.namespace(), "edit", page);
        }
    }

    private static Field read(Context request, int i) {
        // A stored name goes through the form as JSON, which a browser leaves as it is.
        String stored = field(request, "stored" + i);
        return new Field(
                stored.isEmpty() ? field(request, "name" + i).strip() : String.valueOf(EntityJson.parseValue(stored)),
                field(request, "type" + i),
                field(request, "value" + i).replace("\r\n", "\n"),
                request.formParam("indexed" + i) != null,
                !stored.isEmpty(),
                request.formParam("removed" + i) != null);
    }

    private Key update(Key key, long version, List<Field> fields, String approved) {
        datastore.runInTransaction(transaction -> {
            Entity stored = transaction
                    .get(key)
                    .filter(entity -> entity.version() == version)
                    .orElseThrow(
                            () -> new DatastoreException(
                                    "Someone has changed or deleted " + key
                                            + " since you opened it, so nothing was saved. Open it again in another tab, and carry your changes over."));
            Entity edited = apply(fields, stored, approved);
            if (!edited.equals(stored)) {
                Entity raised = MapperRules.of(datastore.kinds()).raised(stored, edited);
                // Whoever edits the version and nothing else means it.
                transaction.put(raised.equals(stored) ? edited : raised);
            }
        });
        return key;
    }

    /** A type that is chosen from the list is meant. One that follows from how JSON is spelt must be approved. */
    private Entity apply(List<Field> fields, Entity stored, String approved) {
        Entity.Builder builder = stored.toBuilder();
        fields.forEach(field -> field.applyTo(builder));
        Entity edited = builder.build();
        List<Inventory.Property> catalog =
                Inventory.properties(datastore, stored.key().kind());
        List<String> changes = fields.stream()
                .filter(field -> field.type().equals(Field.JSON))
                .map(Field::name)
                .filter(edited::has)
                .flatMap(name -> Nested.changesOfType(name, stored.get(name), edited.get(name), catalog).stream())
                .toList();
        String listed = Display.oneLine(String.join("; ", changes.subList(0, Math.min(LISTED_CHANGES, changes.size()))))
                + (changes.size() > LISTED_CHANGES ? "; and " + (changes.size() - LISTED_CHANGES) + " more" : "");
        if (!changes.isEmpty() && !listed.equals(approved)) {
            throw new ChangedTypesException(listed);
        }
        return edited;
    }

    private static final class ChangedTypesException extends IllegalArgumentException {
        private static final long serialVersionUID = 1;
        private final String changes;

        ChangedTypesException(String changes) {
            super("Nothing was saved, since this changes the type of " + changes
                    + ". The application may then be unable to load the entity."
                    + " Write a double as 3.0, and other types as {\"$decimal\":\"4.50\"} or {\"$date\":\"2026-01-31\"}."
                    + " If you mean it, tick the box below.");
            this.changes = changes;
        }
    }
}
