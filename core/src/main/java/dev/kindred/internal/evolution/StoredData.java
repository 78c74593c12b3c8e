package dev.kindred.internal.evolution;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.KindModel;
import java.util.List;
import java.util.Objects;

/** Asks whether a store holds something, in any namespace. A change that would hide nothing needs no refusal. */
record StoredData(Datastore datastore) {
    List<String> namespaces() {
        return datastore.list(Query.kind(Metadata.NAMESPACE)).stream()
                .map(namespace -> Objects.requireNonNullElse(namespace.key().name(), ""))
                .toList();
    }

    boolean hasEntities(String kind) {
        return exists(Query.kind(kind));
    }

    /** @param storedName of a class, which for the root is the kind's and stands for all of its entities */
    boolean hasEntities(String kind, String storedName) {
        return storedName.equals(kind)
                ? hasEntities(kind)
                : exists(Query.kind(kind).where(Filter.eq(KindModel.CLASS_PROPERTY, storedName)));
    }

    boolean hasValues(String kind, String property) {
        return exists(Query.kind(kind).where(Filter.gt(property, null)));
    }

    private boolean exists(Query query) {
        return namespaces().stream()
                .anyMatch(namespace ->
                        datastore.first(query.inNamespace(namespace).keysOnly()).isPresent());
    }
}
