package dev.kindred.console;

import static dev.kindred.console.Views.field;
import static dev.kindred.console.Views.number;
import static dev.kindred.console.Views.parameter;

import dev.kindred.cli.internal.admin.LocalAdmin;
import dev.kindred.cli.internal.gql.Schemas;
import dev.kindred.cli.internal.view.Descendants;
import dev.kindred.cli.internal.view.Links;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.Revisions;
import dev.kindred.datastore.Transaction;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pages that show one entity and its revisions, and delete it. */
final class EntityPages {

    private static final int REVISIONS = 20;

    private final LocalAdmin admin;
    private final Datastore datastore;
    private final Views views;

    EntityPages(LocalAdmin admin, Views views) {
        this.admin = admin;
        this.datastore = admin.datastore();
        this.views = views;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/entity", this::entity);
        routes.get("/delete", this::previewDelete);
        routes.post("/delete", request -> views.receipts.changeOnce(request, () -> delete(request)));
        routes.get("/revisions", this::revisions);
        routes.post("/revisions", request -> views.receipts.changeOnce(request, () -> restore(request)));
    }

    static Key key(Context request) {
        return KeyText.parse(parameter(request, "key"));
    }

    private void entity(Context request) {
        Key key = key(request);
        Schemas schemas = new Schemas(datastore);
        Key located = schemas.locate(List.of(key), datastore).get(0);
        if (!located.equals(key)) {
            request.redirect(Links.to("/entity", located));
            return;
        }
        Map<Key, Entity> path = datastore.getAll(key.path());

        Map<String, Object> page = new HashMap<>(Map.of(
                "key",
                key,
                "family",
                Descendants.read(datastore, key, path.keySet()),
                "history",
                schemas.of(key.kind()).features().history() != null));
        page.computeIfAbsent("entity", unused -> path.get(key));
        views.show(request.status(path.containsKey(key) ? 200 : 404), key.namespace(), "entity", page);
    }

    private void previewDelete(Context request) {
        Key key = key(request);
        Map<String, Object> page = new HashMap<>(Map.of("key", key, "version", version(datastore, key)));
        try {
            admin.delete(List.of(key), true, deletion -> page.put("deletion", deletion));
        } catch (ConstraintException e) {
            page.put("problem", String.valueOf(e.getMessage()));
        }
        views.show(request, key.namespace(), "delete", page);
    }

    private String delete(Context request) {
        Key key = key(request);
        datastore.runInTransaction(transaction -> {
            requireVersion(transaction, key, request);
            new LocalAdmin(datastore.joining(() -> transaction)).delete(List.of(key), false, deletion -> {
                if (deletion.hashCode() != number(field(request, "preview"))) {
                    throw new DatastoreException("What lies under " + key
                            + " has changed since the preview, so nothing was deleted. Look at it again.");
                }
            });
        });
        return Links.to("/kind", "ns", key.namespace(), "name", key.kind());
    }

    private static long version(Operations from, Key key) {
        return from.get(key).map(Entity::version).orElse(0L);
    }

    private static void requireVersion(Transaction transaction, Key key, Context request) {
        if (version(transaction, key) != number(field(request, "version"))) {
            throw new DatastoreException(
                    key + " has changed since the page was loaded, and was left as it is. Look at it again.");
        }
    }

    private void revisions(Context request) {
        Key key = key(request);
        long before = number(parameter(request, "before"));
        long version = version(datastore, key);
        // One more, to compare the last with.
        List<Revision> revisions = datastore.history(key).before(before == 0 ? Long.MAX_VALUE : before, REVISIONS + 1);
        views.show(
                request,
                key.namespace(),
                "revisions",
                Map.of(
                        "key",
                        key,
                        "version",
                        version,
                        "revisions",
                        revisions,
                        "shown",
                        Math.min(REVISIONS, revisions.size()),
                        "newest",
                        before == 0));
    }

    private String restore(Context request) {
        Key key = key(request);
        long number = number(field(request, "number"));
        MapperRules rules = MapperRules.of(datastore.kinds());
        Entity restored = datastore.transact(
                transaction -> {
                    requireVersion(transaction, key, request);
                    Revisions history = transaction.history(key);
                    Entity past =
                            rules.restore(history, number, transaction.get(key).orElse(null));
                    if (history.get(number)
                            .map(Revision::entity)
                            .filter(revision -> rules.mustDerive(revision, past))
                            .isPresent()) {
                        throw new IllegalArgumentException(
                                "The entity has another place than in that revision, and its class works out properties from that."
                                        + " Only the application can restore it, with EntityHistory.restore.");
                    }
                    transaction.put(rules.raised(past));
                    return past;
                },
                Transaction.Option.CROSS_GROUP);
        return Links.to("/entity", restored.key());
    }
}
