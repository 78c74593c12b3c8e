package dev.kindred.cli.internal.view;

import dev.kindred.cli.internal.admin.Display;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.KindFeatures;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A kind on the first page. Counting stops early, so that the page is quick for any store. */
public record KindSummary(String name, String count, List<String> traits) {
    private static final int MOST_COUNTED = 10_000;

    public static KindSummary of(KindSchema schema, String namespace, Datastore datastore) {
        long count =
                datastore.count(Query.kind(schema.kind()).inNamespace(namespace).limit(MOST_COUNTED + 1));
        List<String> traits = new ArrayList<>();
        schema.owners().forEach(owner -> traits.add("owned by " + owner));
        schema.references().forEach((property, target) -> traits.add(property + " → " + target));
        KindFeatures features = schema.features();
        Stream.of(
                        features.history() == null ? null : "history",
                        features.search() == null ? null : "searchable",
                        features.expiresAt() == null ? null : "expires",
                        features.cached() ? "cached" : null)
                .filter(Objects::nonNull)
                .forEach(traits::add);
        return new KindSummary(
                schema.kind(),
                count > MOST_COUNTED ? "over " + Display.number(MOST_COUNTED) : Display.number(count),
                traits);
    }
}
