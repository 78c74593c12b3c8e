package dev.kindred.console;

import static dev.kindred.console.Views.field;
import static dev.kindred.console.Views.number;

import dev.kindred.cli.internal.view.Field;
import dev.kindred.cli.internal.view.Links;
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
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The form that changes or creates an entity. One that is refused comes back with all that was typed. */
final class Editor {
    private static final int BLANK_FIELDS = 2;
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
        try {
            Key saved = key.isComplete()
                    ? update(key, version, fields)
                    : datastore.insert(apply(fields, Entity.builder(KeyText.parse(field(request, "newKey")))));
            request.redirect(Links.to("/entity", saved), HttpStatus.SEE_OTHER);
        } catch (IllegalArgumentException | DatastoreException e) {
            views.show(
                    request.status(Failures.statusOf(e)),
                    key.namespace(),
                    "edit",
                    Map.of(
                            "key",
                            key,
                            "keyText",
                            field(request, "newKey"),
                            "version",
                            version,
                            "fields",
                            fields,
                            "problem",
                            String.valueOf(e.getMessage())));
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

    private Key update(Key key, long version, List<Field> fields) {
        datastore.runInTransaction(transaction -> {
            Entity stored = transaction
                    .get(key)
                    .filter(entity -> entity.version() == version)
                    .orElseThrow(
                            () -> new DatastoreException(
                                    "Someone has changed or deleted " + key
                                            + " since you opened it, so nothing was saved. Open it again in another tab, and carry your changes over."));
            Entity edited = apply(fields, stored.toBuilder());
            if (!edited.equals(stored)) {
                Entity raised = MapperRules.of(datastore.kinds()).raised(stored, edited);
                // Whoever edits the version and nothing else means it.
                transaction.put(raised.equals(stored) ? edited : raised);
            }
        });
        return key;
    }

    private static Entity apply(List<Field> fields, Entity.Builder entity) {
        fields.forEach(field -> field.applyTo(entity));
        return entity.build();
    }
}
